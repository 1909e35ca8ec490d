# The pipeline, which a local run embeds.
docdyn_library(engine
  SOURCES batch_work.cc disk_budget.cc dispatcher.cc document_store.cc
          job_plan.cc journal.cc record_log.cc scheduler.cc sharded_cluster.cc
          study_run.cc
  PUBLIC absl::btree absl::inlined_vector docdyn::report docdyn::rpc)

# The service around it.
find_package(prometheus-cpp CONFIG REQUIRED)
# Prometheus's own web server has no IPv6, as Debian builds it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libevent REQUIRED IMPORTED_TARGET libevent_core libevent_extra
                  libevent_pthreads)
docdyn_library(coordinator
  SOURCES data_directory.cc job.cc job_manager.cc job_results.cc job_service.cc
          metrics.cc server.cc worker_service.cc
  PUBLIC docdyn::engine
  PRIVATE gRPC::grpc++_reflection PkgConfig::libevent prometheus-cpp::core)

add_executable(docdyn-coordinator main.cc)
target_link_libraries(docdyn-coordinator PRIVATE docdyn::coordinator
                                                 docdyn::program)
