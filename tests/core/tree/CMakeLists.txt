find_package(Eigen3 CONFIG REQUIRED)

docdyn_test(tree
  SOURCES fit_test.cc lengths_test.cc newick_test.cc phylip_test.cc
          reference.cc tree_test.cc
  LIBRARIES docdyn::tree Eigen3::Eigen hwy::hwy)
