docdyn_library(distance
  SOURCES all_pairs.cc distinct_texts.cc kernels.cc packed_rows.cc
          pair_distance.cc panel.cc
          sliced_table.cc tile_assembly.cc tile_computer.cc tile_plan.cc
          transpose.cc upper_bound.cc
  PUBLIC docdyn::text
  PRIVATE hwy::hwy)
docdyn_simd_sources(kernels.cc transpose.cc)
# The kernels keep arrays of vectors, so they need vectors of a known size.
# Processors with SVE run the NEON build.
target_compile_definitions(docdyn_distance PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# The plain loops around the kernels are written to be vectorised.
target_compile_options(docdyn_distance PRIVATE -O3)
