#ifndef DOCDYN_CORE_ORDERING_WRITTEN_DATES_H_
#define DOCDYN_CORE_ORDERING_WRITTEN_DATES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// What the texts of a cluster say about time. Each member has an entry for each
// text.
struct WrittenDates {
  // How late the dates are that it mentions, and the latest year that it does,
  // as StandardRanks. They shrink towards 0 if few texts differ in them.
  std::vector<float> date;
  std::vector<float> year;
  // A bit for each month and each weekday that it names.
  std::vector<uint16_t> months;
  std::vector<uint16_t> weekdays;
};

absl::StatusOr<WrittenDates> FindWrittenDates(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_WRITTEN_DATES_H_
