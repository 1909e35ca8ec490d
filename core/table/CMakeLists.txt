docdyn_library(table SOURCES encoding.cc tables.cc PUBLIC docdyn::analysis)
