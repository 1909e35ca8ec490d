#include "core/ordering/chronology.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/base/status_macros.h"

namespace docdyn {

Chronology::Chronology(const TokenCorpus& texts,
                       absl::Span<const std::string> /*words*/)
    : texts_(texts) {}

absl::StatusOr<std::vector<double>> Chronology::WalkScores(
    size_t root, const ProgressFn& progress) {
  RETURN_IF_ERROR(progress(0));
  std::vector<bool> in_root(texts_.vocabulary_size());
  for (const Token token : texts_[root]) in_root[token] = true;
  std::vector<double> scores(texts_.size());
  for (size_t text = 0; text < texts_.size(); ++text) {
    for (const Token token : texts_[text]) scores[text] += !in_root[token];
    scores[text] /= std::max<size_t>(texts_[text].size(), 1);
  }
  return scores;
}

absl::StatusOr<std::vector<Placement>> Chronology::Timeline(
    size_t root, bool root_is_named,
    absl::Span<const std::optional<absl::Time>> times,
    const ProgressFn& progress) {
  ASSIGN_OR_RETURN(const std::vector<double> scores,
                   WalkScores(root, progress));
  std::vector<size_t> order(texts_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t text) {
    return std::tuple(text != root, scores[text]);
  });
  // The dated texts trade places among themselves until they are in order.
  const auto is_sorted_by_date = [&](size_t text) {
    return times[text].has_value() && !(root_is_named && text == root);
  };
  std::vector<size_t> dated;
  std::ranges::copy_if(order, std::back_inserter(dated), is_sorted_by_date);
  std::ranges::stable_sort(dated, {},
                           [&](size_t text) { return *times[text]; });
  std::vector<Placement> timeline(texts_.size());
  size_t next = 0;
  uint32_t position = 0;
  for (const size_t text : order) {
    timeline[is_sorted_by_date(text) ? dated[next++] : text].position =
        ++position;
  }
  return timeline;
}

uint64_t EstimateChronologyBytes(size_t texts, size_t words) {
  return 2000 * uint64_t{texts} + 60 * uint64_t{words};
}

double EstimateChronologySeconds(size_t texts, size_t words) {
  return 1e-4 * texts + 2e-7 * words;
}

}  // namespace docdyn
