# The `package` target makes docdyn.deb and docdyn-dev.deb in packages/.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The docdyn maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Otherwise the packages' folders would follow the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME docdyn)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION
    "The docdyn command, the coordinator, the worker and the API's protos.")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
# For times in named zones, such as Europe/Paris.
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS tzdata)
# For coordinators with public certificates, and for the Slurm script.
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_RECOMMENDS "ca-certificates, openssl")

set(CPACK_DEBIAN_DEV_PACKAGE_NAME docdyn-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_DESCRIPTION
    "The C++ core and client libraries, with headers and a CMake package.")
# To link the static libraries takes the libraries that they were built with.
# gRPC's CMake package also insists on protoc and its plugins.
file(STRINGS scripts/packages/build.txt dev_packages
     REGEX "-dev$|^protobuf-compiler")
list(JOIN dev_packages ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)

include(CPack)
