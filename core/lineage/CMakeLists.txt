docdyn_library(lineage
  SOURCES batches.cc links.cc nominator.cc parents.cc sources.cc subjects.cc
  PUBLIC docdyn::distance docdyn::document)
