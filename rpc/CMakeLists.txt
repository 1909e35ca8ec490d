find_package(OpenSSL REQUIRED)

# These need no gRPC, so Python can answer the same calls in its own process.
docdyn_library(result_calls
  SOURCES read_files.cc read_table.cc result_calls.cc result_views.cc
  PUBLIC docdyn::engine)

docdyn_library(rpc
  SOURCES address.cc connection.cc listener.cc token.cc
  PUBLIC docdyn::engine docdyn::proto
  PRIVATE OpenSSL::Crypto)

docdyn_library(program SOURCES program.cc PUBLIC CLI11::CLI11 docdyn::rpc)
