docdyn_test(input
  SOURCES columns_test.cc dates_test.cc exports_test.cc
          folder_test.cc fuzz_test.cc json_test.cc markup_test.cc reading.cc
          records_test.cc streams_test.cc table_test.cc
  LIBRARIES docdyn::input ZLIB::ZLIB)

docdyn_test(pitfalls
  SOURCES pitfalls_test.cc reading.cc
  LIBRARIES docdyn::analysis docdyn::input ZLIB::ZLIB)
