#ifndef DOCDYN_CORE_INPUT_TIME_READER_H_
#define DOCDYN_CORE_INPUT_TIME_READER_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"
#include "core/input/input_options.h"

namespace docdyn {

// Whether a cell is empty, or says so with a word such as "NA" or "null".
bool IsMissing(absl::string_view cell);

// Reads the times of one file, learning from a date such as 18/04/2002 how the
// file means 01/02/2002. Errors name the flag that helps.
class TimeReader {
 public:
  explicit TimeReader(const InputOptions& options) : options_(options) {}

  // FAILED_PRECONDITION if it takes an order that is not known yet.
  absl::StatusOr<Timestamp> Read(absl::string_view text);

  bool has_learned_order() const { return learned_ != DateOrder::kUnknown; }

  // The time of a row that has both a "date" and a "time".
  std::string Combine(absl::string_view date, absl::string_view time) const;

 private:
  absl::StatusOr<Timestamp> Parse(absl::string_view text,
                                  DateOrder order) const;
  absl::Status Learn(absl::string_view text);

  const InputOptions& options_;
  DateOrder learned_ = DateOrder::kUnknown;
  std::string evidence_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TIME_READER_H_
