set(schemas docdyn/v1/job docdyn/v1/results docdyn/v1/job_service
            docdyn/worker/v1/worker_service docdyn/store/v1/store)
set(services docdyn/v1/job_service docdyn/worker/v1/worker_service)

# Generates SCHEMA.SUFFIX.cc and .h for each schema, and lists the sources in
# `sources`. Further arguments go to protoc.
function(docdyn_generate sources suffix names)
  list(TRANSFORM names APPEND .proto OUTPUT_VARIABLE inputs)
  list(TRANSFORM names APPEND .${suffix}.cc OUTPUT_VARIABLE outputs)
  list(TRANSFORM names APPEND .${suffix}.h OUTPUT_VARIABLE headers)
  list(TRANSFORM outputs PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
  add_custom_command(
    OUTPUT ${outputs} ${headers}
    COMMAND protobuf::protoc -I . ${ARGN} ${inputs}
    DEPENDS ${inputs}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(${sources} ${outputs} PARENT_SCOPE)
endfunction()

docdyn_generate(messages pb "${schemas}" --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
docdyn_generate(stubs grpc.pb "${services}"
  --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
  --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)

docdyn_library(messages SOURCES ${messages} PUBLIC protobuf::libprotobuf)
target_include_directories(docdyn_messages SYSTEM PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
docdyn_library(proto SOURCES ${stubs} PUBLIC docdyn::messages gRPC::grpc++)
# Generated files reuse the names of their private tables.
set_target_properties(docdyn_messages docdyn_proto PROPERTIES
                      UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
