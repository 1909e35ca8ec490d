docdyn_library(worker SOURCES worker.cc PUBLIC docdyn::rpc)

add_executable(docdyn-worker main.cc)
target_link_libraries(docdyn-worker PRIVATE docdyn::program docdyn::worker)
