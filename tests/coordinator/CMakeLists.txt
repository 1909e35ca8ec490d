docdyn_test(jobs SOURCES job_manager_test.cc
            LIBRARIES docdyn::jobs docdyn_study_support)

docdyn_test(service
  SOURCES job_service_test.cc security_test.cc test_cluster.cc
  LIBRARIES docdyn::client docdyn::coordinator docdyn::worker
            docdyn_study_support)
