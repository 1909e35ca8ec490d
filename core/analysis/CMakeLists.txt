docdyn_library(analysis
  SOURCES analyze.cc estimate.cc method.cc prepare.cc ranking.cc root.cc
          study_summary.cc study_summary_text.cc summarize.cc times.cc waves.cc
  PUBLIC docdyn::base docdyn::distance docdyn::document docdyn::ordering
         docdyn::stats docdyn::text docdyn::tree
  PRIVATE docdyn::lm docdyn::summary)
