docdyn_library(stats SOURCES bootstrap.cc correlation.cc PUBLIC docdyn::base)
