cmake_minimum_required(VERSION 3.25)
# C is listed because FindHDF5 compiles a C probe.
project(docdyn VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Recovers the order of evolving texts")

option(BUILD_TESTING "Build the tests and benchmarks" ON)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
if(DOCDYN_STATIC)
  include(cmake/StaticLinking.cmake)
endif()
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(proto)
add_subdirectory(engine)
add_subdirectory(rpc)
add_subdirectory(worker)
add_subdirectory(coordinator)
add_subdirectory(client)

include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
