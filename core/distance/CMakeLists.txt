docdyn_library(distance
  SOURCES all_pairs.cc tile_computer.cc tile_plan.cc
  PUBLIC docdyn::base
  PRIVATE hwy::hwy)
