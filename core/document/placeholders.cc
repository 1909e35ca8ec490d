#include "core/document/placeholders.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "core/document/calendar.h"

namespace docdyn {
namespace {

constexpr absl::Duration kAverageYear = absl::Hours(8766);

// How much a time looks like a placeholder, on its own.
enum class Suspicion {
  kNone,
  kWeak,     // Some system's zero, but as often a real date.
  kStrong,   // The zero of Unix or of a spreadsheet, or the end of a range.
  kExtreme,  // The first or last year of the calendar, or a code of nines.
};

Suspicion SuspicionOf(const Timestamp& time) {
  using Second = absl::CivilSecond;
  static constexpr std::pair<Second, Suspicion> kZeros[] = {
      {Second(1970), Suspicion::kStrong},
      {Second(1900), Suspicion::kStrong},
      {Second(1899, 12, 30), Suspicion::kStrong},
      {Second(1899, 12, 31), Suspicion::kStrong},
      {Second(1753), Suspicion::kStrong},         // SQL Server.
      {Second(1601), Suspicion::kStrong},         // Windows.
      {Second(-1, 11, 30), Suspicion::kStrong},   // PHP's 0000-00-00.
      {Second(1677, 9, 21), Suspicion::kStrong},  // 64-bit nanoseconds.
      {Second(2262, 4, 11), Suspicion::kStrong},
      {Second(2262, 4, 11, 23, 47, 16), Suspicion::kStrong},
      {Second(1901, 12, 13, 20, 45, 52), Suspicion::kWeak},  // 32-bit seconds.
      {Second(2038, 1, 19, 3, 14, 7), Suspicion::kStrong},
      {Second(2099, 12, 31), Suspicion::kStrong},
      {Second(1904), Suspicion::kWeak},   // Old Macintosh.
      {Second(1980), Suspicion::kWeak},   // ZIP.
      {Second(2000), Suspicion::kWeak},   // A clock that was never set.
      {Second(2001), Suspicion::kWeak}};  // Apple.
  if (!time.is_plain()) return Suspicion::kNone;
  const Second local = LocalStart(time);
  if (local.year() == 0 || local.year() == 1 || local.year() == 9999) {
    return Suspicion::kExtreme;
  }
  if (time.precision == Precision::kYear) {
    return local.year() == 99 || local.year() == 999 ? Suspicion::kExtreme
                                                     : Suspicion::kNone;
  }
  if (time.precision == Precision::kMonth) {  // A spreadsheet's 1900-01-00.
    return local == Second(1900) ? Suspicion::kStrong : Suspicion::kNone;
  }
  for (const auto& [zero, suspicion] : kZeros) {
    // Any zone may have shifted it, to the evening before if in the west. Zones
    // of before 1970 differ by odd seconds.
    const int64_t shift = local - zero;
    const bool is_shifted =
        time.precision == Precision::kDay
            ? shift == -kSecondsPerDay && zero.year() == 1970
            : std::abs(shift) <= int64_t{14} * 3600 &&
                  (shift % 900 == 0 || shift == -1 || zero.year() < 1970);
    if (shift == 0 || is_shifted) return suspicion;
  }
  return Suspicion::kNone;
}

// A cluster's dates that are above suspicion.
class TrustedDates {
 public:
  void Add(const Timestamp& time) {
    const absl::CivilSecond local = LocalStart(time);
    starts_.push_back(time.start);
    with_clock_ += local != absl::CivilDay(local) ? 1 : 0;
    on_new_year_ += local == absl::CivilYear(local) ? 1 : 0;
  }

  // Call between adding and asking.
  void Sort() {
    std::ranges::sort(starts_);
    std::vector<absl::Duration> gaps;
    for (size_t i = 1; i < starts_.size(); ++i) {
      gaps.push_back(starts_[i] - starts_[i - 1]);
    }
    std::ranges::sort(gaps);
    if (!gaps.empty()) usual_gap_ = gaps[(gaps.size() - 1) / 2];
  }

  bool RuleOut(const Timestamp& time, Suspicion suspicion) const {
    const absl::Duration distance = DistanceTo(time.start);
    // With no other dates, the years 0 and 1 may be the numbers of versions.
    if (starts_.empty()) return LocalStart(time).year() == 9999;
    if (suspicion == Suspicion::kExtreme) return distance > 500 * kAverageYear;
    // Where the others give the time of day, hitting a zero is no accident.
    if (time.precision == Precision::kInstant && MostAre(with_clock_)) {
      return distance >
             (suspicion == Suspicion::kStrong ? 2 : 10) * kAverageYear;
    }
    if (suspicion == Suspicion::kWeak) return false;
    // Where only years are known, 1 January is as good a day as any.
    if (MostAre(on_new_year_)) {
      return starts_.size() >= 3 &&
             distance > std::max(30 * kAverageYear,
                                 3 * (starts_.back() - starts_.front()));
    }
    return distance > std::max((starts_.size() == 1 ? 20 : 10) * kAverageYear,
                               3 * usual_gap_);
  }

  // Whether a time early in 1970 would lie among these, had its count of
  // seconds not been taken for one of a finer unit.
  bool ShowWrongUnit(const Timestamp& time) const {
    const absl::Duration count = time.start - absl::UnixEpoch();
    const auto fits = [&](int factor) {
      return DistanceTo(absl::UnixEpoch() + count * factor) < 3 * kAverageYear;
    };
    return DistanceTo(time.start) > 10 * kAverageYear &&
           (fits(1'000) || fits(1'000'000) || fits(1'000'000'000));
  }

 private:
  bool MostAre(size_t count) const { return 2 * count > starts_.size(); }

  absl::Duration DistanceTo(absl::Time time) const {
    const auto next = std::ranges::lower_bound(starts_, time);
    return std::min(
        next == starts_.end() ? absl::InfiniteDuration() : *next - time,
        next == starts_.begin() ? absl::InfiniteDuration() : time - next[-1]);
  }

  std::vector<absl::Time> starts_;
  absl::Duration usual_gap_;
  size_t with_clock_ = 0;
  size_t on_new_year_ = 0;
};

}  // namespace

std::vector<size_t> FindPlaceholderTimes(
    absl::Span<const std::optional<Timestamp>> times) {
  struct Suspect {
    size_t place;
    Timestamp time;
    Suspicion suspicion;
  };
  std::vector<Suspect> suspects;
  std::vector<Suspect> near_epoch;
  TrustedDates trusted;
  for (size_t i = 0; i < times.size(); ++i) {
    const std::optional<Timestamp>& time = times[i];
    if (!time) continue;
    const Suspicion suspicion = SuspicionOf(*time);
    if (suspicion != Suspicion::kNone) {
      suspects.push_back({i, *time, suspicion});
    } else if (time->is_plain() && time->precision >= Precision::kDay &&
               absl::CivilMonth(LocalStart(*time)) == absl::CivilMonth(1970)) {
      near_epoch.push_back({i, *time, suspicion});
    } else {
      trusted.Add(*time);
    }
  }
  std::vector<size_t> places;
  if (!near_epoch.empty()) trusted.Sort();
  std::erase_if(near_epoch, [&](const Suspect& suspect) {
    const bool is_wrong = trusted.ShowWrongUnit(suspect.time);
    if (is_wrong) places.push_back(suspect.place);
    return is_wrong;
  });
  for (const Suspect& cleared : near_epoch) trusted.Add(cleared.time);
  if (!suspects.empty()) trusted.Sort();
  for (const auto& [place, time, suspicion] : suspects) {
    if (trusted.RuleOut(time, suspicion)) places.push_back(place);
  }
  std::ranges::sort(places);
  return places;
}

}  // namespace docdyn
