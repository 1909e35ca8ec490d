find_package(simdjson CONFIG REQUIRED)

docdyn_library(input
  SOURCES read_documents.cc
  PUBLIC docdyn::document
  PRIVATE simdjson::simdjson)
