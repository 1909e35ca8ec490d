#include "core/analysis/cluster_result.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/message.h"

namespace docdyn {
namespace {

// Those of `rows`, which are sorted by `key`, whose key is `value`.
template <typename Row>
absl::Span<const Row> RowsWith(const std::vector<Row>& rows,
                               uint32_t Row::* key, uint32_t value) {
  const auto found = std::ranges::equal_range(rows, value, {}, key);
  return {std::to_address(found.begin()), found.size()};
}

// The date whose start comes `before` that of all the others.
std::optional<Timestamp> OutermostTime(const ClusterResult& result,
                                       auto before) {
  std::optional<Timestamp> found;
  for (const DocumentResult& document : result.documents) {
    const std::optional<Timestamp>& time = document.time;
    if (time && (!found || before(time->start, found->start))) found = time;
  }
  return found;
}

}  // namespace

ClusterResult ClusterResult::Failed(std::string name,
                                    const absl::Status& status) {
  return {.name = std::move(name),
          .error_code = status.raw_code(),
          .error = std::string(status.message())};
}

absl::Status ClusterResult::status() const {
  return {static_cast<absl::StatusCode>(error_code), error};
}

std::vector<std::string> ClusterResult::Ids() const {
  std::vector<std::string> ids(size());
  std::ranges::transform(documents, ids.begin(), &DocumentResult::id);
  return ids;
}

std::vector<std::optional<Timestamp>> ClusterResult::Times() const {
  std::vector<std::optional<Timestamp>> times(size());
  std::ranges::transform(documents, times.begin(), &DocumentResult::time);
  return times;
}

std::vector<uint32_t> ClusterResult::TimelineOrder() const {
  std::vector<uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [this](uint32_t index) {
    return std::tie(documents[index].position, documents[index].id);
  });
  return order;
}

size_t ClusterResult::CountDated() const {
  return std::ranges::count_if(documents, &std::optional<Timestamp>::has_value,
                               &DocumentResult::time);
}

size_t ClusterResult::CountSources() const {
  absl::flat_hash_set<absl::string_view> sources;
  for (const DocumentResult& document : documents) {
    if (!document.source.empty()) sources.insert(document.source);
  }
  return sources.size();
}

std::optional<Timestamp> ClusterResult::FirstTime() const {
  return OutermostTime(*this, std::ranges::less());
}

std::optional<Timestamp> ClusterResult::LastTime() const {
  return OutermostTime(*this, std::ranges::greater());
}

double ClusterResult::SpanDays() const {
  const std::optional<Timestamp> first = FirstTime();
  if (!first) return kUndefined;
  return absl::FDivDuration(LastTime()->start - first->start, absl::Hours(24));
}

std::string ClusterResult::JoinNotes() const {
  return absl::StrJoin(notes, " | ", [](std::string* joined, const Note& note) {
    *joined += note.text;
  });
}

const DocumentResult::Estimate& ClusterResult::EstimateOf(
    const DocumentResult& document) const {
  static const DocumentResult::Estimate kNone;
  const auto found = RowsWith(estimates, &DocumentResult::Estimate::document,
                              IndexOf(document));
  return found.empty() ? kNone : found.front();
}

absl::Span<const SummarySentence> ClusterResult::SummaryOf(
    uint32_t document) const {
  return RowsWith(sentences, &SummarySentence::document, document);
}

absl::Span<const Rank> ClusterResult::RanksOf(uint32_t method) const {
  return RowsWith(ranks, &Rank::method, method);
}

Tree ClusterResult::TreeOf(uint32_t method) const {
  Tree tree;
  for (const TreeNode& node : RowsWith(nodes, &TreeNode::method, method)) {
    tree.Add(node.parent, node.length, node.document);
    tree.support.push_back(node.support);
  }
  const auto undefined = [](double support) { return std::isnan(support); };
  if (std::ranges::all_of(tree.support, undefined)) tree.support.clear();
  return tree;
}

absl::StatusOr<TreeFit> ClusterResult::FindTree(
    absl::string_view method) const {
  for (const TreeFit& fit : trees) {
    if (MethodName(methods[fit.method]) == method) return fit;
  }
  return absl::NotFoundError(absl::StrCat("cluster ", Quoted(name),
                                          " has no tree from the method ",
                                          Quoted(method)));
}

std::string ClusterResult::TreeFile(uint32_t method) const {
  const bool of_summaries = methods[method].sentences > 0;
  return absl::StrCat("trees/", key,
                      of_summaries ? "." + MethodName(methods[method]) : "",
                      ".nwk");
}

}  // namespace docdyn
