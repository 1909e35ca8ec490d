docdyn_library(trace
  SOURCES cluster_text.cc contexts.cc facts.cc figures.cc labels.cc language.cc
          merging.cc names.cc numerals.cc passages.cc path.cc search.cc
          series.cc terms.cc trace.cc versions.cc word_pairs.cc
  PUBLIC docdyn::text
  PRIVATE docdyn::summary ICU::i18n ICU::uc ICU::data)
