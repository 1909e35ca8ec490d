docdyn_library(grouping
  SOURCES clusters.cc corpus_sketch.cc hierarchy.cc links.cc sketch.cc terms.cc
          unrelated.cc
  PUBLIC docdyn::document docdyn::text
  PRIVATE absl::inlined_vector)
