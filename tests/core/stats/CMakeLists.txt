docdyn_test(stats SOURCES bootstrap_test.cc correlation_test.cc
            LIBRARIES docdyn::stats)
