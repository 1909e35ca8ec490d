docdyn_test(engine
  SOURCES block_cache_test.cc disk_budget_test.cc document_store_test.cc
          grouping_run_test.cc
          messages_test.cc record_log_test.cc scheduler_test.cc
          simulation_test.cc study_run_test.cc
  LIBRARIES docdyn_study_support)
