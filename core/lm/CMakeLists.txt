docdyn_library(lm
  SOURCES arpa.cc good_turing.cc trigram_model.cc
  PUBLIC docdyn::text)
