#ifndef DOCDYN_CORE_INPUT_TIME_READER_H_
#define DOCDYN_CORE_INPUT_TIME_READER_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/time_numbers.h"
#include "core/document/timestamp.h"
#include "core/input/date_order.h"
#include "core/input/input_options.h"

namespace docdyn {

// Whether a cell is empty, or says so with a word such as "NA" or "null".
bool IsMissing(absl::string_view cell);

// An error unless `zone` is like "IST=+05:30" or "ET=America/New_York".
absl::Status CheckZone(absl::string_view zone);

// The cells of one row that say when it appeared. Any may be empty.
struct WrittenTime {
  std::string date;
  std::string time;  // Beside a date: its time of day, or a whole time.
  std::string not_before;
  std::string not_after;
  std::string zone;  // Of a time that names none.
};

// Reads the times of one file. What a single one leaves open is settled once
// for them all: the order of day and month, the unit of a bare number, and the
// form of a clock such as "930". Errors name the flag that helps.
class TimeReader {
 public:
  explicit TimeReader(const InputOptions& options) : options_(options) {}

  // Learns from a row. Call it once for each, before Interpret.
  absl::Status Observe(const WrittenTime& written);

  // Empty if undated. FAILED_PRECONDITION if it needs what is not settled yet.
  absl::StatusOr<std::optional<Timestamp>> Interpret(
      const WrittenTime& written) const;

  // Settles the unit and the clock by the rows so far, where they show any.
  absl::Status Settle();

  // Changes whenever more is settled.
  int revision() const {
    return settlements_ + (order_.order() == DateOrder::kUnknown ? 0 : 1);
  }

  // After the last row: an error if all of them do not bear out what was
  // settled.
  absl::Status Verify() const;

  // Observes and interprets a time that needs no unit, such as a file name's.
  absl::StatusOr<Timestamp> Read(absl::string_view text);

 private:
  using MaybeTime = absl::StatusOr<std::optional<Timestamp>>;

  absl::Status ObserveCell(absl::string_view text);
  MaybeTime ParseCell(absl::string_view text) const;
  MaybeTime ParseNumber(absl::string_view numeral) const;
  absl::StatusOr<Timestamp> ParseWords(absl::string_view text) const;
  std::string Advice(absl::string_view text, const absl::Status& error) const;
  bool SaysUtc(absl::string_view cell) const;
  MaybeTime ApplyZone(const WrittenTime& written, const Timestamp& time) const;
  MaybeTime JoinDateAndTime(const WrittenTime& written) const;
  MaybeTime ParseWholeTime(const WrittenTime& written) const;
  MaybeTime AtClock(const WrittenTime& written, absl::string_view clock) const;

  const InputOptions& options_;
  DateOrderEvidence order_;
  YearSpanEvidence year_spans_;
  int settlements_ = 0;

  UnitEvidence numerals_;
  bool has_numerals_ = false;
  TimeUnit unit_ = TimeUnit::kUnknown;

  // Of clocks such as "930": 2 for hours, 4 with minutes, 6 with seconds.
  size_t widest_clock_ = 0;
  size_t clock_width_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TIME_READER_H_
