find_package(OpenSSL REQUIRED)

docdyn_library(rpc
  SOURCES address.cc block_cache.cc connection.cc input_messages.cc log.cc
          protocol.cc result_messages.cc token.cc
  PUBLIC absl::cleanup absl::synchronization docdyn::analysis docdyn::proto
  PRIVATE OpenSSL::Crypto)

docdyn_library(program SOURCES program.cc PUBLIC CLI11::CLI11 docdyn::rpc)
