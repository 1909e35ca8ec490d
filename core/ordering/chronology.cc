#include "core/ordering/chronology.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/status_macros.h"
#include "core/ordering/dating.h"
#include "core/ordering/descent.h"
#include "core/ordering/features.h"
#include "core/ordering/graph_sequencer.h"
#include "core/ordering/pairwise_sequencer.h"

namespace docdyn {
namespace {

// Beyond this, comparing every two versions would cost more than the tree.
constexpr size_t kMostPairwiseVersions = 500;

// The share of the first call's progress that goes to comparing the texts.
constexpr double kPreparationShare = 0.7;

// Forgets the dates that would mislead: the contradicted ones, and that of a
// root that must come first although others are older.
void DropDoubtfulDates(const std::vector<bool>& contradicted, Clues& clues) {
  std::optional<absl::Time>& root_date = clues.dates[clues.root];
  for (size_t version = 0; version < contradicted.size(); ++version) {
    std::optional<absl::Time>& date = clues.dates[version];
    if (contradicted[version]) date.reset();
    if (clues.root_is_first && date && date < root_date) root_date.reset();
  }
}

// Whether the times leave nothing of the order open.
bool AllDatedApart(absl::Span<const std::optional<absl::Time>> times) {
  Dates sorted(times.begin(), times.end());
  std::ranges::sort(sorted);
  return sorted.front() && std::ranges::adjacent_find(sorted) == sorted.end();
}

}  // namespace

Chronology::Chronology(const TokenCorpus& texts,
                       absl::Span<const std::string> words)
    : vocabulary_size_(texts.vocabulary_size()), words_(words) {
  for (size_t text = 0; text < texts.size(); ++text) {
    if (text == 0 || texts[text] != texts[text - 1]) {
      versions_.push_back(texts[text]);
    }
    version_of_.push_back(versions_.size() - 1);
  }
}

absl::Status Chronology::PrepareSequencer(const ProgressFn& progress) {
  if (sequencer_) return absl::OkStatus();
  ASSIGN_OR_RETURN(SparseRows features,
                   FindSharedFeatures(versions_, vocabulary_size_,
                                      PartOf(progress, 0, 0.2)));
  const ProgressFn rest = PartOf(progress, 0.2, 1);
  ASSIGN_OR_RETURN(
      sequencer_,
      versions_.size() <= kMostPairwiseVersions
          ? MakePairwiseSequencer(versions_, words_, features, rest)
          : MakeGraphSequencer(versions_.size(), std::move(features), rest));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Place>> Chronology::Arrange(
    const Clues& clues, const ProgressFn& progress) {
  // The date of a root that comes first anyway says nothing about the order.
  Clues telling = clues;
  if (clues.root_is_first &&
      DatedInOrder(clues.dates) == std::vector{clues.root}) {
    telling.dates[clues.root].reset();
  }
  if (telling != last_clues_) {
    ASSIGN_OR_RETURN(last_places_, sequencer_->Arrange(telling, progress));
    PutSourcesFirst(*sequencer_, telling, last_places_);
    last_clues_ = std::move(telling);
  }
  return last_places_;
}

absl::StatusOr<std::vector<double>> Chronology::WalkScores(
    size_t root, const ProgressFn& progress) {
  RETURN_IF_ERROR(PrepareSequencer(PartOf(progress, 0, kPreparationShare)));
  ASSIGN_OR_RETURN(const std::vector<Place> places,
                   Arrange({version_of_[root], true, Dates(versions_.size())},
                           PartOf(progress, kPreparationShare, 1)));
  std::vector<double> scores;
  scores.reserve(version_of_.size());
  for (const uint32_t version : version_of_) {
    scores.push_back(places[version].mean);
  }
  return scores;
}

absl::StatusOr<std::vector<Placement>> Chronology::Timeline(
    size_t root, bool root_is_named,
    absl::Span<const std::optional<absl::Time>> times,
    absl::Span<const VagueDate> vague, const ProgressFn& progress) {
  RETURN_IF_ERROR(PrepareSequencer(PartOf(progress, 0, kPreparationShare)));
  const size_t size = version_of_.size();
  // A version dates from its earliest copy.
  Clues clues = {version_of_[root], root_is_named, Dates(versions_.size())};
  for (size_t text = 0; text < size; ++text) {
    std::optional<absl::Time>& date = clues.dates[version_of_[text]];
    if (times[text] && (!date || times[text] < date)) date = times[text];
  }
  const std::vector<bool> contradicted =
      FindContradictedDates(*sequencer_, clues.dates);
  std::vector<Placement> timeline(size);
  for (size_t text = 0; text < size; ++text) {
    const uint32_t version = version_of_[text];
    timeline[text].date_contradicted =
        contradicted[version] && times[text] == clues.dates[version];
  }
  DropDoubtfulDates(contradicted, clues);

  std::vector<Place> places(versions_.size());
  if (!AllDatedApart(times)) {
    ASSIGN_OR_RETURN(places,
                     Arrange(clues, PartOf(progress, kPreparationShare, 1)));
  }
  const TimeScale scale(clues.dates, places);
  // Nothing precedes a named root.
  const absl::Time floor =
      root_is_named ? scale.At(places[clues.root].mean) : absl::InfinitePast();
  std::vector<std::tuple<bool, absl::Time, double, bool, size_t>> keys;
  keys.reserve(size);
  for (size_t text = 0; text < size; ++text) {
    const Place place = places[version_of_[text]];
    keys.emplace_back(!root_is_named || text != root,
                      times[text].value_or(scale.At(place.mean)), place.mean,
                      !times[text], text);
    if (times[text]) continue;
    std::optional<TimeEstimate>& estimate = timeline[text].estimate;
    estimate = scale.Estimate(place);
    if (!estimate) continue;
    for (absl::Time* time :
         {&estimate->time, &estimate->earliest, &estimate->latest}) {
      *time = std::max(*time, floor);
    }
  }
  for (const auto& [text, begin, end] : vague) {
    auto& time = std::get<absl::Time>(keys[text]);
    time = std::clamp(time, begin, end - absl::Nanoseconds(1));
    timeline[text].estimate.reset();
  }
  std::ranges::sort(keys);
  for (uint32_t position = 0; position < size; ++position) {
    timeline[std::get<size_t>(keys[position])].position = position + 1;
  }
  return timeline;
}

uint64_t EstimateChronologyBytes(size_t texts, size_t words) {
  const uint64_t pairwise = std::min(texts, kMostPairwiseVersions);
  return 1000 * uint64_t{texts} + 40 * uint64_t{words} +
         32 * pairwise * pairwise;
}

double EstimateChronologySeconds(size_t texts, size_t words) {
  if (texts <= kMostPairwiseVersions) {
    return 6e-5 * texts + (2e-8 + 2e-10 * texts) * words;
  }
  // The square is for solving a long chain; other graphs converge much sooner.
  return 2e-7 * words + 1.5e-9 * texts * texts;
}

}  // namespace docdyn
