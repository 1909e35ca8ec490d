# The libraries that more than one folder uses. scripts/packages/ names the
# Debian packages that provide them.

find_package(absl CONFIG REQUIRED)
set(HDF5_USE_STATIC_LIBRARIES ${DOCDYN_STATIC})
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(LibXml2 REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Protobuf REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
