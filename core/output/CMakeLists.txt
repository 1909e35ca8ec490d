docdyn_library(output
  SOURCES bulk_writer.cc cluster_keys.cc display.cc export.cc hdf5.cc
          hdf5_sink.cc hdf5_table.cc results_file.cc results_writer.cc
          table_files.cc trace_search.cc tree_svg.cc tsv.cc
  PUBLIC docdyn::table docdyn::trace
  PRIVATE HDF5::HDF5)
