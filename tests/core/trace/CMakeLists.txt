docdyn_test(trace SOURCES facts_test.cc figures_test.cc passages_test.cc
                  search_test.cc
            LIBRARIES docdyn::trace)
