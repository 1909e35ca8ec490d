add_library(docdyn_test_support STATIC support.cc)
target_link_libraries(docdyn_test_support PUBLIC docdyn::base GTest::gmock)
target_compile_options(docdyn_test_support PRIVATE -O0)
target_compile_definitions(docdyn_test_support
                           PRIVATE DOCDYN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# For the tests of whole studies.
add_library(docdyn_study_support STATIC study_support.cc)
target_link_libraries(docdyn_study_support PUBLIC docdyn::engine docdyn_test_support)
target_compile_options(docdyn_study_support PRIVATE -O0)
