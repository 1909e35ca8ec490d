docdyn_library(output
  SOURCES cluster_keys.cc document_columns.cc hdf5.cc hdf5_sink.cc
          results_file.cc results_layout.cc results_writer.cc study.cc
          study_tables.cc tsv.cc
  PUBLIC docdyn::tree docdyn_analysis
  PRIVATE HDF5::HDF5)
