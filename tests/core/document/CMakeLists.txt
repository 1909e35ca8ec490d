docdyn_test(document SOURCES timestamp_test.cc LIBRARIES docdyn::document)
