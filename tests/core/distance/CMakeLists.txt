docdyn_test(distance
  SOURCES all_pairs_test.cc kernels_test.cc pair_distance_test.cc
          sample_texts.cc tile_computer_test.cc tile_plan_test.cc
          upper_bound_test.cc
  LIBRARIES docdyn::distance hwy::hwy)
# The reference fills whole tables cell by cell.
set_source_files_properties(sample_texts.cc PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
