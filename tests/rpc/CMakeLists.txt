docdyn_test(rpc SOURCES credentials_test.cc
            LIBRARIES docdyn::rpc docdyn_study_support)
