docdyn_library(base
  SOURCES digest.cc file.cc large_buffer.cc message.cc parallel.cc publish.cc
          resources.cc stop.cc suggestion.cc version.cc
  PUBLIC absl::cleanup absl::flat_hash_map absl::flat_hash_set
         absl::function_ref absl::span
         absl::status absl::statusor absl::str_format absl::strings absl::time
  PRIVATE TBB::tbb)
target_compile_definitions(docdyn_base
                           PRIVATE DOCDYN_VERSION="${PROJECT_VERSION}")
if(DOCDYN_SANITIZE STREQUAL thread)
  # It cannot see the locks that guard oneTBB's inline code, so is told instead.
  set_source_files_properties(parallel.cc PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-DDOCDYN_THREAD_SANITIZER"
    SKIP_UNITY_BUILD_INCLUSION ON)
endif()
