docdyn_library(analysis
  SOURCES analyze.cc cluster_result.cc distance.cc estimate.cc evaluation.cc
          length.cc method.cc model.cc parents.cc prepare.cc root.cc stage.cc
          study_summary.cc study_summary_text.cc summarize.cc support.cc
          timeline.cc trace.cc tree.cc waves.cc
          copying.cc unrelated.cc
  PUBLIC docdyn::base docdyn::distance docdyn::document docdyn::ordering
         docdyn::stats docdyn::text docdyn::tree
  PRIVATE docdyn::grouping docdyn::lineage docdyn::lm docdyn::summary
          docdyn::trace)
