# Each module depends only on those before it.
set(modules base document text grouping distance tree lm summary stats lineage
            ordering trace analysis table input output report)
foreach(module IN LISTS modules)
  add_subdirectory(${module})
endforeach()

# The build stops at an include that goes against that order.
set(programs coordinator worker client)
list(TRANSFORM modules PREPEND core/ OUTPUT_VARIABLE layers)
list(APPEND layers engine rpc ${programs})
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${docdyn_SOURCE_DIR}
       ${docdyn_SOURCE_DIR}/${layer}/*.h ${docdyn_SOURCE_DIR}/${layer}/*.cc)
  list(APPEND sources ${found})
endforeach()
list(TRANSFORM sources PREPEND ${docdyn_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/includes-checked)
add_custom_command(
  OUTPUT ${stamp}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" "-DLAYERS=${layers}"
          "-DPROGRAMS=${programs}" -DSTAMP=${stamp} -P cmake/CheckIncludes.cmake
  DEPENDS ${paths}
  WORKING_DIRECTORY ${docdyn_SOURCE_DIR}
  VERBATIM)
add_custom_target(check_includes DEPENDS ${stamp})
add_dependencies(docdyn_base check_includes)
