// The root, each document's place in time, and the method `walk`.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/root.h"
#include "core/analysis/stage.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/placeholders.h"
#include "core/ordering/chronology.h"
#include "core/ordering/fragments.h"

namespace docdyn {
namespace {

constexpr MethodKind kWalk = {.name = "walk", .place = 70};

StageCost TimelineCost(const ClusterSize& size,
                       const AnalysisOptions& /*options*/) {
  return {EstimateChronologySeconds(size.documents, size.typical_words()),
          EstimateChronologyBytes(size.documents, size.most_words()),
          size.documents * sizeof(DocumentResult::Estimate)};
}

void DropPlaceholders(ClusterResult& result) {
  const auto placeholders = FindPlaceholderTimes(result.Times());
  if (placeholders.empty()) return;
  const DocumentResult& first = result.documents[placeholders.front()];
  result.notes.push_back({absl::StrCat(
      "the date ", FormatTimestamp(*first.time), " of ", Quoted(first.id),
      " is a placeholder, far from the other dates, so it",
      placeholders.size() == 1
          ? " is"
          : absl::StrCat(" and ", placeholders.size() - 1, " more are"),
      " taken as undated")});
  for (const size_t index : placeholders) result.documents[index].time.reset();
}

// Dates to the whole day each document whose midnight turned out to mean that.
void WidenMidnights(const Timeline& timeline, ClusterResult& result) {
  std::vector<uint32_t> widened = result.TimelineOrder();
  std::erase_if(widened, [&](uint32_t i) {
    return !timeline.placements[i].midnight_means_day;
  });
  if (widened.empty()) return;
  for (const uint32_t i : widened) {
    result.documents[i].time->precision = Precision::kDay;
  }
  result.notes.push_back({absl::StrCat(
      Quoted(result.documents[widened.front()].id),
      widened.size() == 1
          ? " is"
          : absl::StrCat(" and ", widened.size() - 1, " more are"),
      " dated at midnight, but the texts point to later in the day, so only "
      "the day is kept")});
}

// Of equal texts, which lie together, only one is listed.
void ListCandidates(const Timeline& timeline, const TokenCorpus& texts,
                    ClusterResult& result) {
  constexpr size_t kMostCandidates = 5;
  std::vector<Candidate> all;
  for (uint32_t i = 0; i < texts.size(); ++i) {
    const double chance = timeline.placements[i].chance_of_first;
    if (chance == 0 || (i > 0 && texts[i] == texts[i - 1])) continue;
    all.push_back({.document = i, .probability = chance});
  }
  std::ranges::stable_sort(all, std::greater(), &Candidate::probability);
  for (uint32_t i = 0; i < std::min(all.size(), kMostCandidates); ++i) {
    result.candidates.push_back({i + 1, all[i].document, all[i].probability});
  }
}

// A contradicted date that was passed over for the root would still put its
// document first, and make it the root's parent. So its text places it instead.
absl::StatusOr<Timeline> FindConsistentTimeline(Chronology& chronology,
                                                const StageContext& cluster,
                                                const ProgressFn& progress) {
  std::vector<std::optional<Timestamp>> times = cluster.result.Times();
  ASSIGN_OR_RETURN(
      Timeline timeline,
      chronology.FindTimeline(cluster.marked_root, times, progress));
  if (!timeline.root) return timeline;
  const uint32_t root_position = timeline.placements[*timeline.root].position;
  std::vector<size_t> passed_over;
  for (size_t i = 0; i < times.size(); ++i) {
    const Placement& placement = timeline.placements[i];
    if (!placement.date_contradicted || placement.position >= root_position)
      continue;
    passed_over.push_back(i);
    times[i].reset();
  }
  if (passed_over.empty()) return timeline;
  ASSIGN_OR_RETURN(timeline, chronology.FindTimeline(cluster.marked_root, times,
                                                     PartOf(progress, 1, 1)));
  for (const size_t i : passed_over)
    timeline.placements[i].date_contradicted = true;
  return timeline;
}

absl::Status PlaceInTime(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  DropPlaceholders(result);
  Chronology chronology(cluster.tokens, cluster.spellings);
  ASSIGN_OR_RETURN(
      const Timeline timeline,
      FindConsistentTimeline(chronology, cluster, PartOf(progress, 0, 0.8)));
  result.root = timeline.root;
  result.direction_confidence = timeline.direction_confidence;
  const std::vector<bool> fragments =
      FindFragments(cluster.tokens, timeline.placements);
  for (uint32_t i = 0; i < result.size(); ++i) {
    const Placement& placement = timeline.placements[i];
    DocumentResult& document = result.documents[i];
    document.position = placement.position;
    document.position_low = placement.position_low;
    document.position_high = placement.position_high;
    document.date_contradicted = placement.date_contradicted;
    document.fragment = fragments[i];
    if (const auto& estimate = placement.estimate) {
      result.estimates.push_back(
          {i, estimate->time, estimate->earliest, estimate->latest});
    }
  }
  WidenMidnights(timeline, result);
  ListCandidates(timeline, cluster.tokens, result);
  ExplainRoot(timeline, cluster.marked_root.has_value(), result);

  if (!result.root) return absl::OkStatus();
  for (const uint32_t method : cluster.Chosen(kWalk)) {
    ASSIGN_OR_RETURN(
        const std::vector<double> scores,
        chronology.WalkScores(*result.root, PartOf(progress, 0.8, 1)));
    cluster.Score(method, [&](size_t i) { return scores[i]; });
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kTimelineStage = {.methods = {&kWalk, 1},
                                     .wanted = Always,
                                     .cost = TimelineCost,
                                     .run = PlaceInTime};

}  // namespace docdyn
