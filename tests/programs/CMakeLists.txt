docdyn_test(programs SOURCES command_line_test.cc faults_test.cc process.cc tree_command_test.cc
            LIBRARIES docdyn::client docdyn_study_support)
add_dependencies(programs_test docdyn docdyn-coordinator docdyn-worker)
target_compile_definitions(programs_test
  PRIVATE DOCDYN_BIN_DIR="$<TARGET_FILE_DIR:docdyn>")
