docdyn_library(lineage
  SOURCES batches.cc links.cc nominator.cc parents.cc sources.cc subjects.cc
          support.cc
  PUBLIC docdyn::document docdyn::tree)
