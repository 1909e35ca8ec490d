docdyn_library(report SOURCES study_writer.cc PUBLIC docdyn::output)
