find_package(OpenSSL REQUIRED)

# Two builds of one release may still differ in what they compute.
set(patterns core/*.cc core/*.h rpc/*_messages.cc worker/task_runner.cc
             coordinator/job_plan.cc)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_custom_command(
  OUTPUT source_digest.cc
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DOUTPUT=source_digest.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/SourceDigest.cmake
  DEPENDS ${sources}
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/source_digest.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

docdyn_library(rpc
  SOURCES address.cc block_cache.cc connection.cc input_messages.cc listener.cc
          log.cc protocol.cc result_messages.cc source_digest.cc token.cc
  PUBLIC absl::cleanup absl::synchronization docdyn::analysis docdyn::proto
  PRIVATE OpenSSL::Crypto)

docdyn_library(program SOURCES program.cc PUBLIC CLI11::CLI11 docdyn::rpc)
