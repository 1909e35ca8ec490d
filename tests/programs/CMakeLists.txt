docdyn_test(programs SOURCES batch_test.cc command_line_test.cc faults_test.cc
            overwrite_test.cc process.cc trace_command_test.cc tree_command_test.cc
            LIBRARIES docdyn::client docdyn_study_support)
add_library(odd_disk MODULE odd_disk.cc)
target_compile_options(odd_disk PRIVATE -fno-sanitize=all)
target_link_options(odd_disk PRIVATE -fno-sanitize=all)
add_dependencies(programs_test docdyn docdyn-coordinator docdyn-worker odd_disk)
target_compile_definitions(programs_test
  PRIVATE DOCDYN_BIN_DIR="$<TARGET_FILE_DIR:docdyn>"
          DOCDYN_ODD_DISK="$<TARGET_FILE:odd_disk>")
