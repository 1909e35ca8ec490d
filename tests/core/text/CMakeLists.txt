docdyn_test(text SOURCES tokenizer_test.cc LIBRARIES docdyn::text)
