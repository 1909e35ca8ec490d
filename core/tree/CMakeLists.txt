docdyn_library(tree
  SOURCES fit.cc newick.cc phylip_writer.cc tree.cc
  PUBLIC docdyn::base
  PRIVATE absl::str_format)
