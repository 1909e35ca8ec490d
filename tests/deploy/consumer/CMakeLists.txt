# A project outside docdyn, which uses its installed libraries.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

find_package(docdyn 0.1 CONFIG REQUIRED)

add_executable(distance distance.cc)
target_link_libraries(distance PRIVATE docdyn::core)

add_executable(study study.cc)
target_link_libraries(study PRIVATE docdyn::client)
