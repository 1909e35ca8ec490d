#ifndef DOCDYN_CORE_DOCUMENT_TIME_FIELDS_H_
#define DOCDYN_CORE_DOCUMENT_TIME_FIELDS_H_

#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace docdyn {

// The parts of a written time, before its numbers are given their places.
struct TimeFields {
  struct Number {
    int value = 0;
    int digits = 0;
  };

  absl::InlinedVector<Number, 3> date;  // In the order written.
  int named_month = 0;                  // From 1; or 0 if it is not in words.
  std::optional<absl::Duration> clock;  // Since midnight.
  std::optional<int> utc_offset;        // In seconds.
};

// Empty if any of `text` is not understood.
std::optional<TimeFields> ScanTimeFields(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIME_FIELDS_H_
