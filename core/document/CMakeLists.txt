docdyn_library(document
  SOURCES date_words.cc document.cc periods.cc placeholders.cc single_time.cc
          time_fields.cc time_format.cc time_numbers.cc time_parser.cc timestamp.cc
  PUBLIC docdyn::base
  PRIVATE ICU::uc ICU::data)
