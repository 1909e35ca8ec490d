add_library(docdyn_sample_study STATIC sample_study.cc)
target_compile_options(docdyn_sample_study PRIVATE -O0)
target_link_libraries(docdyn_sample_study PUBLIC docdyn::output)

docdyn_test(output SOURCES bulk_writer_test.cc encoding_test.cc export_test.cc
            results_file_test.cc tables_test.cc
            LIBRARIES docdyn_sample_study HDF5::HDF5)
