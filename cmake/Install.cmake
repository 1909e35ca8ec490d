# What `cmake --install` puts in place, as the components `programs` and `dev`.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(data_dir ${CMAKE_INSTALL_DATADIR}/docdyn)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/docdyn)
# Headers include each other as "core/..." and "client/...", names too common
# for the system's own include folder.
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/docdyn)

install(TARGETS docdyn docdyn-coordinator docdyn-worker COMPONENT programs)
install(FILES examples/licences.jsonl slurm/docdyn.sbatch
        DESTINATION ${data_dir} COMPONENT programs)
install(DIRECTORY proto/docdyn/v1 DESTINATION ${data_dir}/proto/docdyn
        COMPONENT programs)

# docdyn::core stands for every library under core/.
add_library(docdyn_core INTERFACE)
add_library(docdyn::core ALIAS docdyn_core)
set_target_properties(docdyn_core PROPERTIES EXPORT_NAME core)
get_property(libraries GLOBAL PROPERTY DOCDYN_LIBRARIES)
foreach(library IN LISTS libraries)
  get_target_property(folder ${library} SOURCE_DIR)
  cmake_path(GET folder PARENT_PATH parent)
  if(parent STREQUAL "${PROJECT_SOURCE_DIR}/core")
    target_link_libraries(docdyn_core INTERFACE ${library})
  endif()
endforeach()

# Only the programs use these two.
list(REMOVE_ITEM libraries docdyn_coordinator docdyn_jobs docdyn_program)
install(TARGETS docdyn_core ${libraries} EXPORT docdyn-targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/docdyn COMPONENT dev
        INCLUDES DESTINATION ${header_dir})
install(DIRECTORY core ${PROJECT_BINARY_DIR}/proto/docdyn
        DESTINATION ${header_dir} COMPONENT dev
        FILES_MATCHING PATTERN "*.h" PATTERN page EXCLUDE)
foreach(folder client engine rpc)
  file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.h)
  list(FILTER headers EXCLUDE REGEX "/program\\.h$")
  install(FILES ${headers} DESTINATION ${header_dir}/${folder} COMPONENT dev)
endforeach()

install(EXPORT docdyn-targets NAMESPACE docdyn:: DESTINATION ${package_dir}
        COMPONENT dev)
write_basic_package_version_file(docdyn-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/docdyn-config.cmake
              ${PROJECT_BINARY_DIR}/docdyn-config-version.cmake
        DESTINATION ${package_dir} COMPONENT dev)

include(${CMAKE_CURRENT_LIST_DIR}/Packages.cmake)
