docdyn_library(text
  SOURCES normalize.cc string_pool.cc tokenizer.cc word_rule.cc
  PUBLIC docdyn::base
  PRIVATE ICU::uc ICU::data)
