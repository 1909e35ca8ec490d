docdyn_library(output
  SOURCES bulk_writer.cc cluster_keys.cc display.cc document_columns.cc
          export.cc hdf5.cc hdf5_sink.cc results_file.cc results_layout.cc
          results_writer.cc study.cc study_tables.cc tree_svg.cc tsv.cc
  PUBLIC docdyn::analysis
  PRIVATE HDF5::HDF5)
