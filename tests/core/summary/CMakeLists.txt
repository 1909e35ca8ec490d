docdyn_test(summary SOURCES centroid_test.cc sentences_test.cc
            LIBRARIES docdyn::summary)
