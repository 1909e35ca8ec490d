# docdyn_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...])
# Defines the static library docdyn_NAME, also known as docdyn::NAME.
function(docdyn_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(docdyn_${name} STATIC ${arg_SOURCES})
  add_library(docdyn::${name} ALIAS docdyn_${name})
  set_target_properties(docdyn_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(docdyn_${name} PUBLIC cxx_std_20)
  target_include_directories(docdyn_${name}
                             PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(docdyn_${name} PUBLIC ${arg_PUBLIC}
                        PRIVATE ${arg_PRIVATE})
  set_property(GLOBAL APPEND PROPERTY DOCDYN_LIBRARIES docdyn_${name})
endfunction()

# docdyn_simd_sources(FILE...)
# Marks Highway sources, which include themselves once per instruction set and
# so must be compiled alone.
function(docdyn_simd_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# docdyn_test(NAME SOURCES ... LIBRARIES ...)
# Defines the GoogleTest program NAME_test and registers its cases with CTest.
function(docdyn_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES}
                        docdyn_test_support GTest::gmock_main)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300)
endfunction()
