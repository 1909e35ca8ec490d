docdyn_test(report SOURCES browser_test.cc findings_test.cc study_writer_test.cc
            LIBRARIES docdyn::engine docdyn_sample_study)

docdyn_test(output_commands SOURCES commands_test.cc LIBRARIES docdyn::base)
add_dependencies(output_commands_test docdyn)
target_compile_definitions(output_commands_test
                           PRIVATE DOCDYN_PROGRAM="$<TARGET_FILE:docdyn>")
