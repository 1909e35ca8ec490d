docdyn_library(document
  SOURCES document.cc placeholders.cc time_fields.cc time_format.cc
          time_parser.cc timestamp.cc
  PUBLIC docdyn::base)
