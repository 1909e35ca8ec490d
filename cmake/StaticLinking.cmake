# Loading gRPC, Abseil and HDF5 as shared libraries means loading about ninety,
# which takes longer than a small job. OpenSSL stays shared, so that it gets the
# system's security updates.

get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^(absl|gRPC|protobuf)::")
foreach(target IN LISTS imported)
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(SHARED|UNKNOWN)_LIBRARY$")
    continue()
  endif()
  get_target_property(shared ${target} LOCATION)
  string(REGEX REPLACE "\\.so.*" ".a" archive ${shared})
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${archive}
    IMPORTED_LOCATION_NONE ${archive} IMPORTED_LOCATION_RELEASE ${archive})
endforeach()

# The shared libxml2 binds all its symbols as it loads, whether or not a run
# meets any markup.
find_library(LIBXML2_ARCHIVE libxml2.a REQUIRED)
find_library(LZMA_ARCHIVE liblzma.a REQUIRED)
set_target_properties(LibXml2::LibXml2 PROPERTIES
  IMPORTED_LOCATION ${LIBXML2_ARCHIVE}
  INTERFACE_LINK_LIBRARIES "ICU::uc;ZLIB::ZLIB;${LZMA_ARCHIVE}")

# Only tracing uses this part of ICU, and little of it.
find_library(ICU_I18N_ARCHIVE libicui18n.a REQUIRED)
set_target_properties(ICU::i18n PROPERTIES IMPORTED_LOCATION ${ICU_I18N_ARCHIVE}
  IMPORTED_LOCATION_RELEASE ${ICU_I18N_ARCHIVE} INTERFACE_LINK_LIBRARIES ICU::uc)

add_link_options(LINKER:--as-needed)
