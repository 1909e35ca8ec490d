docdyn_library(text
  SOURCES broken_words.cc character_role.cc figure_marks.cc markup.cc
          normalize.cc plain_text.cc string_pool.cc tags.cc tokenizer.cc
          word_rule.cc
  PUBLIC docdyn::base
  PRIVATE ICU::uc ICU::data LibXml2::LibXml2)
