docdyn_library(summary
  SOURCES centroid.cc sentences.cc
  PUBLIC docdyn::base
  PRIVATE ICU::uc ICU::data)
