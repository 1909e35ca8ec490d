docdyn_test(rpc SOURCES block_cache_test.cc credentials_test.cc messages_test.cc
            LIBRARIES docdyn::worker docdyn_study_support)
