# find_package(docdyn) defines docdyn::core, the algorithms and file formats,
# and docdyn::client, which runs a study in the process or on a coordinator.

include(CMakeFindDependencyMacro)

enable_language(C) # FindHDF5 compiles a C probe.
find_dependency(absl CONFIG)
find_dependency(HDF5 COMPONENTS C)
find_dependency(hwy CONFIG)
find_dependency(ICU COMPONENTS i18n uc data)
find_dependency(LibXml2)
find_dependency(OpenSSL)
find_dependency(Protobuf)
find_dependency(gRPC CONFIG)
find_dependency(simdjson CONFIG)
find_dependency(TBB CONFIG)
find_dependency(ZLIB)

include(${CMAKE_CURRENT_LIST_DIR}/docdyn-targets.cmake)
