docdyn_test(report SOURCES browser_test.cc study_writer_test.cc
            LIBRARIES docdyn::report docdyn_sample_study)
