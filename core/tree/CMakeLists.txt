set(kernels placement_kernel.cc row_kernels.cc strip_kernels.cc)
docdyn_simd_sources(${kernels})
docdyn_library(tree
  SOURCES fit.cc fork_list.cc length_solver.cc line_reader.cc moves.cc newick.cc
          newick_reader.cc normal_equations.cc phylip_reader.cc
          phylip_writer.cc preconditioner.cc problem.cc scanner.cc search.cc
          table_layout.cc
          topology.cc tree.cc work_meter.cc ${kernels}
  PUBLIC docdyn::distance
  PRIVATE hwy::hwy)
