# The native module and the generated stubs. `pip` runs this, as pyproject.toml
# says; the build of the programs leaves it out.

cmake_minimum_required(VERSION 3.25)
project(docdyn_python LANGUAGES CXX)

# Debian's static libraries cannot go into a shared one.
set(DOCDYN_STATIC OFF CACHE BOOL "")
set(BUILD_TESTING OFF CACHE BOOL "")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# An active conda environment has its own Abseil, Protobuf and HDF5, which do
# not fit the system's other libraries.
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} docdyn EXCLUDE_FROM_ALL)

include(${root}/cmake/Settings.cmake)
find_package(CLI11 CONFIG REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS native/calls.cc native/documents.cc
                    native/matrices.cc native/study.cc ../cli/input_flags.cc)
target_link_libraries(_native PRIVATE CLI11::CLI11 docdyn::local
                                      docdyn::result_calls)
# Only Python's entry point is visible, so no symbol can meet another module's.
target_link_options(_native PRIVATE LINKER:--as-needed
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/native/exports.map)
install(TARGETS _native DESTINATION docdyn COMPONENT python)

# Stubs refuse a protobuf that is older than their protoc, so they are made with
# the system's and not with the newest.
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PYTHON_PLUGIN grpc_python_plugin REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS ${root}/proto/docdyn/v1/*.proto)
set(stubs ${PROJECT_BINARY_DIR}/stubs)
add_custom_target(python_stubs
  COMMAND ${CMAKE_COMMAND} -E make_directory ${stubs}
  COMMAND ${PROTOC} -I ${root}/proto --python_out=${stubs} --pyi_out=${stubs}
          --grpc_out=${stubs} --plugin=protoc-gen-grpc=${GRPC_PYTHON_PLUGIN}
          ${schemas}
  COMMAND ${CMAKE_COMMAND} -E touch ${stubs}/docdyn/v1/__init__.py)
install(DIRECTORY ${stubs}/docdyn DESTINATION . COMPONENT python)
