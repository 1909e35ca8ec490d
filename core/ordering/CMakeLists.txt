docdyn_library(ordering
  SOURCES chronology.cc lineage.cc
  PUBLIC docdyn::base)
