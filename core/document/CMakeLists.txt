docdyn_library(document
  SOURCES document.cc time_fields.cc timestamp.cc
  PUBLIC docdyn::base)
