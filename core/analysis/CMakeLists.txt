docdyn_library(analysis
  SOURCES analyze.cc cluster_result.cc copying.cc distance.cc estimate.cc
          evaluation.cc length.cc method.cc model.cc parents.cc prepare.cc
          root.cc stage.cc study_summary.cc summarize.cc support.cc timeline.cc
          trace.cc tree.cc unrelated.cc waves.cc
  PUBLIC docdyn::base docdyn::distance docdyn::document docdyn::ordering
         docdyn::stats docdyn::text docdyn::tree
  PRIVATE docdyn::grouping docdyn::lineage docdyn::lm docdyn::summary
          docdyn::trace)
