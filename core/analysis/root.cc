#include "core/analysis/root.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/times.h"
#include "core/base/message.h"
#include "core/document/document.h"
#include "core/document/timestamp.h"

namespace docdyn {
namespace {

constexpr absl::string_view kHowToNameRoot =
    "mark it with `root: true` or pass `--root ID`";

// The documents that no other is known to precede: the most exactly dated
// first, since a vague date may lie anywhere in its period, and then by id.
std::vector<uint32_t> EarliestDocuments(const ClusterResult& result,
                                        const std::vector<double>& times) {
  // A day ties with its instants, but they still differ from each other.
  std::map<Precision, std::map<absl::Time, std::vector<uint32_t>>> tied;
  for (uint32_t i = 0; i < times.size(); ++i) {
    const std::optional<Timestamp>& time = result.documents[i].time;
    if (time && times[i] == 0) tied[time->precision][time->start].push_back(i);
  }
  const auto time_of = [&](uint32_t i) {
    return result.documents[i].time.value_or(Timestamp());
  };
  std::vector<uint32_t> earliest;
  std::vector<Timestamp> coarser;
  for (const auto& [precision, by_start] : tied) {
    const std::vector<uint32_t>& first = by_start.begin()->second;
    std::ranges::copy_if(first, std::back_inserter(earliest), [&](uint32_t i) {
      return std::ranges::none_of(coarser, [&](const Timestamp& period) {
        return FollowsPeriod(time_of(i), period);
      });
    });
    coarser.push_back(time_of(first.front()));
  }
  std::ranges::sort(earliest, {}, [&](uint32_t i) {
    return std::pair(-static_cast<int>(time_of(i).precision),
                     absl::string_view(result.documents[i].id));
  });
  return earliest;
}

}  // namespace

void ChooseRoot(std::optional<uint32_t> named, ClusterResult& result) {
  const std::vector<double> times = ComparableTimes(result.documents);
  const std::vector<uint32_t> earliest = EarliestDocuments(result, times);
  const auto id = [&](uint32_t i) { return Quoted(result.documents[i].id); };

  if (named || times.size() == 1) {
    result.root = named.value_or(0);
    if (times[*result.root] > 0) {
      result.notes.push_back({absl::StrCat(id(earliest.front()),
                                           " is dated before the marked root ",
                                           id(*result.root))});
    }
    return;
  }
  if (earliest.empty()) {
    result.notes.push_back({absl::StrCat(
        "no document is dated or marked as the root, so none is ranked and "
        "trees are unrooted; to name the root, ",
        kHowToNameRoot,
        "; if a column holds dates, name it with --time-column")});
    return;
  }

  result.root = earliest.front();
  if (earliest.size() > 1) {
    result.notes.push_back({absl::StrCat(
        earliest.size(), " documents tie for earliest; the root is ",
        id(earliest.front()),
        ", which has the most exact date and then the smallest id; to name "
        "another, ",
        kHowToNameRoot)});
  }
  const auto undated =
      std::ranges::count_if(times, [](double t) { return std::isnan(t); });
  if (undated > 0) {
    result.notes.push_back({absl::StrCat(
        "the root is ", id(earliest.front()),
        ", the earliest dated document, but ", undated,
        undated == 1 ? " is" : " are",
        " undated and may be earlier; to name the root, ", kHowToNameRoot)});
  }
}

}  // namespace docdyn
