#include "core/ordering/timeline.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <functional>
#include <utility>

#include "core/base/status_macros.h"
#include "core/ordering/descent.h"
#include "core/ordering/doubt.h"
#include "core/ordering/known_dates.h"
#include "core/ordering/orientation.h"

namespace docdyn {
namespace {

// Below this confidence, an interval allows for the order being backwards.
constexpr double kSureDirection = 0.9;

// Texts are put in order by these, the first deciding most.
struct SortKey {
  bool follows_root = false;  // All but a named root.
  absl::Time time;            // Estimated, but within the text's own period.
  double place = 0;           // Of its version, by the texts.
  // The rest orders equal texts: dated ones first, and then as they were given.
  bool undated = false;
  uint32_t text = 0;

  friend std::partial_ordering operator<=>(const SortKey&,
                                           const SortKey&) = default;
};

class TimelineBuilder {
 public:
  TimelineBuilder(Arranger& arranger, absl::Span<const uint32_t> version_of,
                  std::optional<uint32_t> named_root,
                  absl::Span<const std::optional<Timestamp>> times,
                  const Weights& weights)
      : arranger_(arranger),
        version_of_(version_of),
        named_root_(named_root),
        times_(times),
        weights_(weights),
        known_(WeighDates(arranger.nearest(), version_of, times)),
        dates_(known_.of_versions),
        timeline_{.placements = std::vector<Placement>(times.size())} {}

  absl::StatusOr<Timeline> Build(const ProgressFn& progress) && {
    RETURN_IF_ERROR(Arrange(progress));
    const TimeScale scale(dates_, known_.written, arrangement_.places, Floor());
    const bool lopsided = DatesMayBeLopsided(arranger_.nearest(), dates_);
    const std::vector<SortKey> order = Sort(scale);
    const std::vector<double> reaches = Reaches(
        arrangement_, TypicalLikeness(arranger_.nearest()), weights_.intervals);
    for (uint32_t i = 0; i < order.size(); ++i) {
      const uint32_t text = order[i].text;
      Placement& placement = timeline_.placements[text];
      placement.position = i + 1;
      placement.date_contradicted = known_.contradicted[text];
      if (times_[text]) continue;
      placement.estimate =
          scale.Estimate(order[i].place, reaches[version_of_[text]], lopsided);
    }
    FindMovedMidnights(order);
    BoundPositions(reaches);
    ChooseRoot(order);
    return std::move(timeline_);
  }

 private:
  size_t versions() const { return dates_.size(); }

  absl::Status Arrange(const ProgressFn& progress) {
    std::optional<uint32_t> root;
    if (named_root_) {
      root = version_of_[*named_root_];
      // It comes first even if others are dated before it.
      if (RankDates(dates_)[*root].first > 0) dates_[*root].reset();
    }
    ASSIGN_OR_RETURN(
        OrientedOrder order,
        FindOrientedOrder(arranger_, root, dates_, weights_, progress));
    arrangement_ = std::move(order.arrangement);
    timeline_.signs = order.signs;
    timeline_.direction_confidence = order.confidence;
    timeline_.texts_run_backwards = order.texts_run_backwards;
    if (order.chances_of_first.empty() || versions() == 1)
      return absl::OkStatus();
    may_be_backwards_ = order.confidence < kSureDirection;
    for (size_t text = 0; text < version_of_.size(); ++text) {
      timeline_.placements[text].chance_of_first =
          order.chances_of_first[version_of_[text]];
    }
    return absl::OkStatus();
  }

  // Nothing precedes the date of a named root.
  absl::Time Floor() const {
    if (!named_root_) return absl::InfinitePast();
    const std::optional<Period>& date = dates_[version_of_[*named_root_]];
    return date ? date->begin : absl::InfinitePast();
  }

  std::vector<SortKey> Sort(const TimeScale& scale) const {
    std::vector<SortKey> keys;
    keys.reserve(version_of_.size());
    for (uint32_t text = 0; text < version_of_.size(); ++text) {
      const double place = arrangement_.places[version_of_[text]].mean;
      absl::Time time = scale.At(place);
      if (const std::optional<Period>& period = known_.periods[text]) {
        time = std::max(period->begin,
                        std::min(time, period->end - absl::Nanoseconds(1)));
      }
      keys.push_back({text != named_root_, time, place, !times_[text], text});
    }
    std::ranges::sort(keys, std::less());
    return keys;
  }

  // A midnight was widened in vain unless a later time now precedes it.
  void FindMovedMidnights(absl::Span<const SortKey> order) {
    const Dates as_given = PeriodsOf(times_);
    absl::Time latest = absl::InfinitePast();
    for (const SortKey& key : order) {
      const std::optional<Period>& period = as_given[key.text];
      if (!period || !key.follows_root) continue;
      timeline_.placements[key.text].midnight_means_day = period->end <= latest;
      latest = std::max(latest, period->begin);
    }
  }

  void BoundPositions(absl::Span<const double> reaches) {
    // The texts of the version at each place start after so many others.
    std::vector<uint32_t> copies(versions());
    for (const uint32_t version : version_of_) ++copies[version];
    std::vector<uint32_t> starts = {0};
    for (const uint32_t version : InOrder(arrangement_.places)) {
      starts.push_back(starts.back() + copies[version]);
    }
    const double last = versions() - 1.0;
    const auto nearest_place = [last](double place) {
      return static_cast<size_t>(std::clamp(std::round(place), 0.0, last));
    };
    const Dates believed = BelievedPeriods();
    const std::vector<DateRank> ranks = RankDates(believed);
    const uint32_t undated = believed.size() - CountDated(believed);
    for (uint32_t text = 0; text < version_of_.size(); ++text) {
      const uint32_t version = version_of_[text];
      double mean = arrangement_.places[version].mean;
      // Copies may lie apart, as when an edit is reverted.
      double reach = reaches[version] + copies[version] - 1;
      if (may_be_backwards_) {
        reach += std::abs(mean - last / 2);
        mean = last / 2;
      }
      const uint32_t low =
          std::max<uint32_t>({starts[nearest_place(mean - reach)] + 1,
                              ranks[text].first + 1U, named_root_ ? 2U : 1U});
      const uint32_t high = std::min(starts[nearest_place(mean + reach) + 1],
                                     ranks[text].last + 1 + undated);
      Placement& placement = timeline_.placements[text];
      placement.position_low = std::min(low, placement.position);
      placement.position_high =
          text == named_root_ ? 1 : std::max(high, placement.position);
    }
  }

  Dates BelievedPeriods() const {
    Dates believed = known_.periods;
    for (size_t text = 0; text < believed.size(); ++text) {
      if (known_.contradicted[text]) believed[text].reset();
    }
    return believed;
  }

  void ChooseRoot(absl::Span<const SortKey> order) {
    const Dates believed = BelievedPeriods();
    const std::vector<DateRank> ranks = RankDates(believed);
    for (const SortKey& key : order) {
      if (!believed[key.text] || ranks[key.text].first > 0) continue;
      if (timeline_.earliest_count++ == 0) timeline_.root = key.text;
    }
    if (order.size() == 1) timeline_.root = 0;
    if (named_root_) timeline_.root = named_root_;
  }

  Arranger& arranger_;
  absl::Span<const uint32_t> version_of_;
  std::optional<uint32_t> named_root_;
  absl::Span<const std::optional<Timestamp>> times_;
  const Weights& weights_;
  KnownDates known_;
  Dates dates_;  // Those of the versions that are believed.
  Arrangement arrangement_;
  bool may_be_backwards_ = false;
  Timeline timeline_;
};

}  // namespace

absl::StatusOr<Timeline> BuildTimeline(
    Arranger& arranger, absl::Span<const uint32_t> version_of,
    std::optional<uint32_t> named_root,
    absl::Span<const std::optional<Timestamp>> times, const Weights& weights,
    const ProgressFn& progress) {
  return TimelineBuilder(arranger, version_of, named_root, times, weights)
      .Build(progress);
}

}  // namespace docdyn
