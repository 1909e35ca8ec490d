find_package(prometheus-cpp CONFIG REQUIRED)
# Prometheus's own web server has no IPv6, as Debian builds it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libevent REQUIRED IMPORTED_TARGET libevent_core libevent_extra
                  libevent_pthreads)

# These need no gRPC, so ThreadSanitizer can follow them.
docdyn_library(jobs
  SOURCES data_directory.cc job.cc job_manager.cc job_runner.cc run_mark.cc
          stored_results.cc upload.cc
  PUBLIC docdyn::result_calls)

docdyn_library(coordinator
  SOURCES job_service.cc metrics.cc server.cc worker_service.cc
  PUBLIC docdyn::jobs docdyn::rpc
  PRIVATE gRPC::grpc++_reflection PkgConfig::libevent prometheus-cpp::core)

add_executable(docdyn-coordinator main.cc)
target_link_libraries(docdyn-coordinator PRIVATE docdyn::coordinator
                                                 docdyn::program)
