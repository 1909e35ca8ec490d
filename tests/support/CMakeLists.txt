add_library(docdyn_test_support STATIC support.cc)
target_link_libraries(docdyn_test_support PUBLIC docdyn::base GTest::gmock)
target_compile_options(docdyn_test_support PRIVATE -O0)
target_compile_definitions(docdyn_test_support
                           PRIVATE DOCDYN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
