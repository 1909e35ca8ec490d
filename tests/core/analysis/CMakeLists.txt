docdyn_test(analysis
  SOURCES analyze_test.cc estimate_test.cc method_test.cc study_summary_test.cc
  LIBRARIES docdyn::analysis)
