docdyn_test(grouping
  SOURCES clusters_test.cc steps_test.cc
  LIBRARIES docdyn::grouping)
