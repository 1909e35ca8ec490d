# A run in this process, with no gRPC.
docdyn_library(local SOURCES local_study.cc study.cc
               PUBLIC docdyn::engine docdyn::input)

docdyn_library(client
  SOURCES client.cc file_receiver.cc
  PUBLIC docdyn::local docdyn::rpc)

add_executable(docdyn
  cli/command.cc cli/export_command.cc cli/input_flags.cc cli/interrupt.cc
  cli/jobs_command.cc cli/main.cc cli/model_command.cc cli/own_files.cc
  cli/progress_bar.cc cli/remote.cc cli/replacement.cc cli/report_command.cc
  cli/staging.cc cli/study_command.cc cli/trace_command.cc
  cli/tree_command.cc)
target_link_libraries(docdyn PRIVATE docdyn::client docdyn::program
                                     docdyn::report)
