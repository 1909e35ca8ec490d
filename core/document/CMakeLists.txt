docdyn_library(document SOURCES time_fields.cc timestamp.cc PUBLIC docdyn::base)
