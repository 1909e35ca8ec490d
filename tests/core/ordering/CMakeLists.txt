docdyn_test(ordering
  SOURCES chronology_test.cc dating_test.cc features_test.cc hints_test.cc
          laplacian_test.cc lineage_test.cc neighbours_test.cc numbers_test.cc
          versions.cc
  LIBRARIES docdyn::distance docdyn::ordering docdyn::stats docdyn::text)
