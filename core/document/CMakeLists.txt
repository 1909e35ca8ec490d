docdyn_library(document
  SOURCES document.cc time_fields.cc time_format.cc timestamp.cc
  PUBLIC docdyn::base)
