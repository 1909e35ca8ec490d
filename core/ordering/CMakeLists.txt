docdyn_library(ordering
  SOURCES annealing.cc chronology.cc dating.cc descent.cc features.cc
          graph_sequencer.cc hints.cc laplacian.cc lineage.cc neighbours.cc
          numbers.cc pairwise_sequencer.cc sequencer.cc standardize.cc
  PUBLIC docdyn::distance absl::time
  PRIVATE absl::flat_hash_map absl::strings)
