#ifndef DOCDYN_CORE_TRACE_PATH_H_
#define DOCDYN_CORE_TRACE_PATH_H_

// Chooses one figure from each document for a series. All scores are evidence:
// roughly the logarithm of how much likelier a choice is than chance. Their
// weights were tuned on storm advisories, rate decisions and outbreak reports.

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/trace/contexts.h"

namespace docdyn::tracing {

// A figure that a series might take.
struct Candidate {
  uint32_t mention = 0;
  uint32_t document = 0;
  uint32_t figure = 0;
  float level = 0;     // Its number, on a logarithmic scale.
  float likeness = 0;  // Of its context to the series' profile.
  bool doubtful = false;
  float evidence = 0;  // From all but its neighbours in the series.
};

// The most that one document can add to a path.
inline constexpr double kMostEvidence = 6.5;

struct Path {
  std::vector<uint32_t> mentions;  // In order.
  double evidence = 0;
};

// `candidates` are in the order of their mentions, with no evidence yet.
Path ChoosePath(absl::Span<Candidate> candidates, Profile& scratch);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_PATH_H_
