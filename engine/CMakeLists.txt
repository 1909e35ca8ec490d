# Two builds of one release may still differ in what they compute.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/*.cc
     ${PROJECT_SOURCE_DIR}/core/*.h *.cc *.h)
add_custom_command(
  OUTPUT source_digest.cc
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DOUTPUT=source_digest.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/SourceDigest.cmake
  DEPENDS ${sources}
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/source_digest.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

docdyn_library(engine
  SOURCES batch_work.cc block_cache.cc disk_budget.cc dispatcher.cc
          document_store.cc grouping_run.cc grouping_work.cc job_plan.cc
          job_run.cc journal.cc log.cc messages.cc protocol.cc
          record_log.cc replicate_work.cc scheduler.cc sharded_cluster.cc
          source_digest.cc study_folder.cc study_run.cc task.cc task_pool.cc
  PUBLIC absl::btree absl::cleanup absl::inlined_vector absl::synchronization
         docdyn::grouping docdyn::messages docdyn::report
  PRIVATE docdyn::lineage)
