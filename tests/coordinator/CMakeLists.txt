docdyn_test(engine
  SOURCES disk_budget_test.cc document_store_test.cc record_log_test.cc
          scheduler_test.cc simulation_test.cc study_run_test.cc
  LIBRARIES docdyn::engine docdyn::worker docdyn_study_support)

docdyn_test(service
  SOURCES job_manager_test.cc job_service_test.cc security_test.cc
          test_cluster.cc
  LIBRARIES docdyn::client docdyn::coordinator docdyn::worker
            docdyn_study_support)
