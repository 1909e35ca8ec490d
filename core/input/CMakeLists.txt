find_package(simdjson CONFIG REQUIRED)

docdyn_library(input
  SOURCES byte_stream.cc columns.cc date_order.cc dated_name.cc input_survey.cc read_rows.cc
          time_queue.cc document_builder.cc document_sink.cc
          file_format.cc file_scope.cc json_reader.cc markup_reader.cc
          read_documents.cc table_reader.cc text_stream.cc time_reader.cc
          json_rows.cc mediawiki_reader.cc news_export_reader.cc row_parser.cc
          tei_reader.cc time_zones.cc xml_stream.cc
  PUBLIC docdyn::document
  PRIVATE docdyn::text ICU::uc LibXml2::LibXml2 simdjson::simdjson ZLIB::ZLIB)
