// The root, each document's place in time, and the method `walk`.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/analysis/root.h"
#include "core/analysis/stage.h"
#include "core/analysis/times.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/placeholders.h"
#include "core/ordering/chronology.h"
#include "core/ordering/lineage.h"

namespace docdyn {
namespace {

constexpr MethodKind kWalk = {.name = "walk", .place = 70};

StageCost TimelineCost(const ClusterSize& size,
                       const AnalysisOptions& /*options*/) {
  return {EstimateChronologySeconds(size.documents, size.typical_words()),
          EstimateChronologyBytes(size.documents, size.most_words()),
          size.documents * sizeof(DocumentResult::Estimate)};
}

Timestamp ToSecond(absl::Time time) {
  return {.start = absl::FromUnixSeconds(absl::ToUnixSeconds(time))};
}

void DropPlaceholders(ClusterResult& result) {
  std::vector<std::optional<Timestamp>> times(result.size());
  std::ranges::transform(result.documents, times.begin(),
                         &DocumentResult::time);
  const auto placeholders = FindPlaceholderTimes(times);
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

absl::Status PlaceInTime(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  DropPlaceholders(result);
  ChooseRoot(cluster.marked_root, result);
  if (!result.root) return absl::OkStatus();
  const uint32_t root = *result.root;

  Chronology chronology(cluster.tokens, cluster.spellings);
  double walk_share = 0;
  for (const uint32_t method : cluster.Chosen(kWalk)) {
    walk_share = 0.5;
    ASSIGN_OR_RETURN(
        const std::vector<double> scores,
        chronology.WalkScores(root, PartOf(progress, 0, walk_share)));
    cluster.Score(method, [&](size_t i) { return scores[i]; });
  }
  std::vector<std::optional<absl::Time>> known(result.size());
  for (size_t i = 0; i < known.size(); ++i) {
    if (const auto& time = result.documents[i].time) known[i] = time->start;
  }
  std::vector<VagueDate> vague = FindVagueDates(result.documents);
  // A named root comes first anyway, and its date bounds all estimates.
  std::erase_if(vague, [&](const VagueDate& date) {
    return date.text == cluster.marked_root;
  });
  for (const VagueDate& date : vague) known[date.text].reset();
  ASSIGN_OR_RETURN(
      const std::vector<Placement> timeline,
      chronology.Timeline(root, cluster.marked_root.has_value(), known, vague,
                          PartOf(progress, walk_share, 1)));

  const std::vector<bool> fragments = FindFragments(cluster.tokens, timeline);
  for (uint32_t i = 0; i < timeline.size(); ++i) {
    DocumentResult& document = result.documents[i];
    document.position = timeline[i].position;
    document.date_contradicted = timeline[i].date_contradicted;
    document.fragment = fragments[i];
    if (const auto& estimate = timeline[i].estimate) {
      result.estimates.push_back({i, ToSecond(estimate->time),
                                  ToSecond(estimate->earliest),
                                  ToSecond(estimate->latest)});
    }
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kTimelineStage = {.methods = {&kWalk, 1},
                                     .wanted = Always,
                                     .cost = TimelineCost,
                                     .run = PlaceInTime};

}  // namespace docdyn
