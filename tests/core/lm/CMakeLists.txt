docdyn_test(lm SOURCES trigram_model_test.cc LIBRARIES docdyn::lm)
