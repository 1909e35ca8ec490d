docdyn_test(base SOURCES file_test.cc message_test.cc parallel_test.cc
            resources_test.cc suggestion_test.cc LIBRARIES docdyn::base)
