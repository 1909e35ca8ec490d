#include "core/input/time_queue.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/document/timestamp.h"

namespace docdyn {
namespace {

// A unit is settled by this much of a file. The rest must bear it out.
constexpr size_t kSampleRows = 2000;
constexpr size_t kSampleBytes = 8'000'000;
// Nothing but a day past the 12th settles the order of day and month.
constexpr size_t kMaxHeldBytes = 256'000'000;

bool ContradictsYear(const Timestamp& time, absl::string_view written_year) {
  constexpr absl::Duration kSlack = absl::Hours(24 * 366);
  const absl::StatusOr<Timestamp> year = ParseTimestamp(written_year);
  return year.ok() && (time.start < year->begin() - kSlack ||
                       time.start > year->end() + kSlack);
}

}  // namespace

absl::Status TimeQueue::Add(Entry&& entry) {
  if (first_origin_.empty()) first_origin_ = entry.document.origin;
  RETURN_IF_ERROR(
      WithContext(times_.Observe(entry.written), entry.document.origin));
  RETURN_IF_ERROR(EmitOrHold(std::move(entry)));
  if (held_bytes_ > kSampleBytes || held_.size() > kSampleRows) {
    RETURN_IF_ERROR(Settle());
  }
  RETURN_IF_ERROR(EmitSettled());
  return held_bytes_ > kMaxHeldBytes ? AskAboutFirst() : absl::OkStatus();
}

absl::Status TimeQueue::Finish() {
  if (!held_.empty()) RETURN_IF_ERROR(Settle());
  RETURN_IF_ERROR(EmitSettled());
  if (!held_.empty()) return AskAboutFirst();
  NoteShortYears();
  return WithContext(times_.Verify(), first_origin_ + " and after");
}

absl::Status TimeQueue::EmitOrHold(Entry&& entry) {
  Document& document = entry.document;
  const absl::StatusOr<std::optional<Timestamp>> time =
      times_.Interpret(entry.written);
  if (absl::IsFailedPrecondition(time.status())) {
    held_bytes_ += sizeof(Entry) + document.text.size() +
                   entry.written.date.size() + MetadataBytes(document);
    held_.push_back(std::move(entry));
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(WithContext(time.status(), document.origin));
  document.metadata.time = *time;
  if (document.metadata.time)
    WatchYear(*document.metadata.time, entry.written.date);
  if (document.metadata.time && !entry.year.empty() &&
      ContradictsYear(*document.metadata.time, entry.year)) {
    return WithContext(absl::InvalidArgumentError(entry.question),
                       document.origin);
  }
  return emit_(std::move(document));
}

absl::Status TimeQueue::Settle() {
  return WithContext(times_.Settle(), held_.front().document.origin);
}

absl::Status TimeQueue::EmitSettled() {
  if (std::exchange(revision_, times_.revision()) == times_.revision()) {
    return absl::OkStatus();
  }
  held_bytes_ = 0;
  for (Entry& entry : std::exchange(held_, {})) {
    RETURN_IF_ERROR(EmitOrHold(std::move(entry)));
  }
  return absl::OkStatus();
}

absl::Status TimeQueue::AskAboutFirst() const {
  const Entry& first = held_.front();
  return WithContext(absl::InvalidArgumentError(
                         times_.Interpret(first.written).status().message()),
                     first.document.origin);
}

void TimeQueue::WatchYear(const Timestamp& time, absl::string_view written) {
  const bool may_be_short =
      absl::StrContains(options_.time_format, "%y") ||
      (options_.date_order != DateOrder::kUnknown && !IsNumeral(written));
  if (!may_be_short || written.empty() || !time.is_plain() ||
      time.precision == Precision::kYear ||
      absl::StrContains(written, absl::StrCat(LocalStart(time).year()))) {
    return;
  }
  first_short_ = std::min(first_short_, time.start);
  last_short_ = std::max(last_short_, time.start);
}

void TimeQueue::NoteShortYears() const {
  constexpr absl::Duration kHalfCentury = absl::Hours(50 * 8766);
  if (!options_.note || (last_short_ <= absl::Now() &&
                         last_short_ - first_short_ < kHalfCentury)) {
    return;
  }
  options_.note(absl::StrCat("two-digit years were read as ",
                             LocalTime(first_short_).year(), " to ",
                             LocalTime(last_short_).year(),
                             "; if a century is wrong, write them in full (",
                             first_origin_, " and after)"));
}

}  // namespace docdyn
