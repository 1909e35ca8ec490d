docdyn_test(text
  SOURCES plain_text_test.cc tokenizer_test.cc
  LIBRARIES docdyn::text)
