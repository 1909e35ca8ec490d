#ifndef DOCDYN_CORE_ORDERING_KNOWN_DATES_H_
#define DOCDYN_CORE_ORDERING_KNOWN_DATES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/document/timestamp.h"
#include "core/ordering/constraints.h"
#include "core/ordering/sparse_rows.h"

namespace docdyn {

// The periods of a cluster's `times`. A day that is given with no zone is taken
// to be a day where most of the clock times were written.
Dates PeriodsOf(absl::Span<const std::optional<Timestamp>> times);

// The given dates, once the texts have had their say.
struct KnownDates {
  // For each text.
  Dates periods;  // A doubtful midnight is widened to its day.
  std::vector<bool> contradicted;

  // For each version: the earliest date among its copies, unless that is
  // contradicted, and how it was written.
  Dates of_versions;
  std::vector<const Timestamp*> written;
};

// `nearest` is of versions, and `version_of` gives each text's. The result
// points into `times`.
KnownDates WeighDates(const SparseRows& nearest,
                      absl::Span<const uint32_t> version_of,
                      absl::Span<const std::optional<Timestamp>> times);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_KNOWN_DATES_H_
