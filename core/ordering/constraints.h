#ifndef DOCDYN_CORE_ORDERING_CONSTRAINTS_H_
#define DOCDYN_CORE_ORDERING_CONSTRAINTS_H_

// What is known of an order beforehand, and the form of the answer.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

namespace docdyn {

// From `begin` up to, but not including, `end`. Either may be infinite.
struct Period {
  bool Precedes(const Period& other) const { return end <= other.begin; }

  absl::Time begin;
  absl::Time end;

  friend bool operator==(const Period&, const Period&) = default;
};

using Dates = std::vector<std::optional<Period>>;

// A text must come before those whose dates are wholly later than its own.
struct Constraints {
  // Whether something is known of when `text` appeared.
  bool IsAnchor(uint32_t text) const {
    return dates[text] || (root_is_first && text == root);
  }

  uint32_t root = 0;
  bool root_is_first = true;  // Then no date precedes the root's.
  Dates dates;                // For each text.

  friend bool operator==(const Constraints&, const Constraints&) = default;
};

// How many texts probably precede a text, and the standard error of that.
struct Place {
  double mean = 0;
  double spread = 0;
};

// The places, from 0, that the dates leave open to a text among the dated ones.
struct DateRank {
  int first = 0;  // How many are wholly earlier.
  int last = 0;   // How many others are not wholly later.
};

// All places are open to an undated text.
std::vector<DateRank> RankDates(const Dates& dates);

// The dated texts in an order that their dates allow, and otherwise by
// `places`.
std::vector<uint32_t> DatedInOrder(const Dates& dates,
                                   absl::Span<const Place> places);

// All the texts, by their mean places.
std::vector<uint32_t> InOrder(absl::Span<const Place> places);

size_t CountDated(const Dates& dates);

double MedianSpread(absl::Span<const Place> places);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_CONSTRAINTS_H_
