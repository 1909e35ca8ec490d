#ifndef DOCDYN_CORE_INPUT_DATE_ORDER_H_
#define DOCDYN_CORE_INPUT_DATE_ORDER_H_

#include <array>
#include <map>
#include <string>
#include <tuple>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Learns from a date such as 18/04/2002 how its column means 01/02/2002.
class DateOrderEvidence {
 public:
  // An error if `text` proves the opposite of an earlier date.
  absl::Status Add(absl::string_view text);

  DateOrder order() const { return order_; }

  // Dates that are spelled differently, as 3/4/2024 and 13/03/2024 are, may
  // come from different programs. An error if one spelling relies on another's
  // proof.
  absl::Status CheckSpellings() const;

  // A spreadsheet that expects the other order converts the dates that it can,
  // swapping day and month, and leaves the rest. An error if that would give
  // just these dates.
  absl::Status CheckHalfConverted() const;

 private:
  // Whether a number below 10 has its zero. A larger one does not show.
  enum Padding { kUnseen = 0, kPadded = 1, kBare = 2 };
  // The separator, the digits of the year, and the Padding, where kBare wins.
  using Spelling = std::tuple<char, size_t, int>;
  struct Examples {
    std::string proof;
    std::string doubtful;
  };

  absl::Status AddDate(absl::string_view text,
                       const std::array<absl::string_view, 3>& numbers,
                       char separator);

  DateOrder order_ = DateOrder::kUnknown;
  std::string proof_;
  std::map<Spelling, Examples> spellings_;
  std::array<int, 2> paddings_ = {};  // All that were seen, in each place.
  Examples iso_;                      // Such as 2002-04-18, and 2002-04-05.
};

// Whether a column means October or two years by 2009-10.
class YearSpanEvidence {
 public:
  void Add(absl::string_view text);

  // An error if what was read as months seems to be spans of years.
  absl::Status Check() const;

 private:
  std::string doubtful_;
  bool has_month_ = false;
  bool suggests_spans_ = false;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_DATE_ORDER_H_
