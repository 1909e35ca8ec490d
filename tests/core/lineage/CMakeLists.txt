docdyn_test(lineage
  SOURCES families.cc parents_test.cc sources_test.cc support_test.cc
  LIBRARIES docdyn::lineage)
