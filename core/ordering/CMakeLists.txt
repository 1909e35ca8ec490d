docdyn_library(ordering
  SOURCES affinity.cc annealing.cc arranger.cc calendar_words.cc chronology.cc
          constraints.cc descent.cc direction.cc doubt.cc evidence.cc
          features.cc figures.cc fragments.cc graph_sequencer.cc hints.cc interpolation.cc
          known_dates.cc laplacian.cc neighbours.cc orientation.cc
          pairwise_sequencer.cc standardize.cc time_scale.cc timeline.cc
          written_dates.cc
  PUBLIC docdyn::distance docdyn::document absl::time
  PRIVATE absl::flat_hash_map absl::flat_hash_set absl::memory absl::strings)
