docdyn_library(summary
  SOURCES centroid.cc sentences.cc
  PUBLIC docdyn::text
  PRIVATE absl::inlined_vector ICU::uc ICU::data)
