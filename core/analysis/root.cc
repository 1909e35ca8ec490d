#include "core/analysis/root.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/base/message.h"

namespace docdyn {
namespace {

constexpr absl::string_view kHowToNameRoot =
    "mark it with `root: true` or pass `--root ID`";

// The first in the timeline of those that are dated wholly before the root.
std::optional<uint32_t> DatedBeforeRoot(const ClusterResult& result) {
  const std::optional<Timestamp>& root = result.documents[*result.root].time;
  if (!root) return std::nullopt;
  for (const uint32_t index : result.TimelineOrder()) {
    const std::optional<Timestamp>& time = result.documents[index].time;
    if (time && time->end() <= root->begin()) return index;
  }
  return std::nullopt;
}

// Whether the root's date lies so far before all the others, for their span,
// that it may be a slip.
bool RootIsRemote(const ClusterResult& result) {
  constexpr size_t kFewestDates = 5;
  constexpr int kSpans = 20;
  std::vector<absl::Time> starts;
  for (const DocumentResult& document : result.documents) {
    if (document.time && !document.date_contradicted)
      starts.push_back(document.time->start);
  }
  if (starts.size() < kFewestDates) return false;
  std::ranges::sort(starts);
  const absl::Duration span = starts.back() - starts[1];
  return span > absl::ZeroDuration() && starts[1] - starts[0] > kSpans * span;
}

void ExplainRootFromDates(const Timeline& timeline, ClusterResult& result) {
  const std::string root = Quoted(result.documents[*result.root].id);
  if (const auto before = DatedBeforeRoot(result);
      before && result.documents[*before].date_contradicted) {
    result.notes.push_back(
        {absl::StrCat("the texts contradict the early date of ",
                      Quoted(result.documents[*before].id), ", so the root is ",
                      root, "; to name another, ", kHowToNameRoot)});
  }
  if (RootIsRemote(result)) {
    result.notes.push_back(
        {absl::StrCat("the root ", root,
                      " is dated long before all the others; check its date, "
                      "or to name another, ",
                      kHowToNameRoot)});
  }
  if (timeline.earliest_count > 1) {
    result.notes.push_back({absl::StrCat(
        timeline.earliest_count, " documents tie for earliest; the root is ",
        root, ", which the texts put first; to name another, ",
        kHowToNameRoot)});
  }
  if (const size_t undated = result.size() - result.CountDated(); undated > 0) {
    result.notes.push_back({absl::StrCat(
        "the root is ", root, ", the earliest dated document, but ", undated,
        undated == 1 ? " is" : " are",
        " undated and may be earlier; to name the root, ", kHowToNameRoot)});
  }
}

}  // namespace

void ExplainRoot(const Timeline& timeline, bool root_is_marked,
                 ClusterResult& result) {
  if (result.size() == 1) return;
  if (!result.root) {
    result.notes.push_back({absl::StrCat(
        "no document is dated or marked as the root, so the timeline comes "
        "from the texts alone and may run backwards (see "
        "direction_confidence), no "
        "method ranks them, and trees are unrooted; to name the root, ",
        kHowToNameRoot,
        "; if a column holds dates, name it with --time-column")});
    return;
  }
  const std::string root = Quoted(result.documents[*result.root].id);
  if (!root_is_marked) {
    ExplainRootFromDates(timeline, result);
  } else if (const auto before = DatedBeforeRoot(result)) {
    result.notes.push_back(
        {absl::StrCat(Quoted(result.documents[*before].id),
                      " is dated before the marked root ", root)});
  }
  if (timeline.texts_run_backwards) {
    result.notes.push_back({absl::StrCat(
        "by their figures, written dates or growth the texts seem to run the "
        "other way, with the root ",
        root, " at the end; check ",
        root_is_marked ? "the root" : "the dates")});
  }
}

}  // namespace docdyn
