#ifndef DOCDYN_CORE_TRACE_NAMES_H_
#define DOCDYN_CORE_TRACE_NAMES_H_

#include <vector>

#include "absl/types/span.h"
#include "core/trace/cluster_text.h"
#include "core/trace/figures.h"
#include "core/trace/language.h"
#include "core/trace/series.h"

namespace docdyn::tracing {

// The runs of capitalised words that stand inside sentences, in order. "Basel,
// Switzerland or Graz, Austria" is one value, with alternatives.
std::vector<Value> FindNames(const ClusterText& text, const Language& language);

// The places in the story where one name gives way to another, or is in doubt.
// A name that merely recurs is not a series.
std::vector<ScoredSeries> FindNameSeries(const ClusterText& text,
                                         absl::Span<const Value> names);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_NAMES_H_
