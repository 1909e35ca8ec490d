#include "core/stats/bootstrap.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {
namespace {

constexpr size_t kResamples = 2000;
constexpr size_t kResamplesInTail = kResamples / 40;
constexpr double kTail = 0.025;

// The chance that at least half of `count` draws from `count` values fall among
// the lowest `lowest` of them, which are fewer than all.
double ChanceOfMedianAmong(size_t lowest, size_t count) {
  const auto n = static_cast<double>(count);
  const double odds =
      static_cast<double>(lowest) / static_cast<double>(count - lowest);
  // Binomial terms relative to the largest, so that none overflows.
  constexpr double kNegligibleTerm = 1e-30;
  double total = 0;
  double at_least_half = 0;
  const auto add = [&](double hits, double term) {
    total += term;
    if (2 * hits >= n) at_least_half += term;
  };
  double term = 1;
  for (size_t i = lowest; i <= count && term > kNegligibleTerm; ++i) {
    const auto hits = static_cast<double>(i);
    add(hits, term);
    term *= odds * (n - hits) / (hits + 1);
  }
  term = 1;
  for (size_t i = lowest; i > 0 && term > kNegligibleTerm; --i) {
    const auto hits = static_cast<double>(i);
    term *= hits / (odds * (n - hits + 1));
    add(hits - 1, term);
  }
  return at_least_half / total;
}

// Stores in `means` those of `rows` rows of `table`, each named by `next_row`.
template <typename RowFn>
void AverageRows(absl::Span<const double> table, size_t rows, RowFn next_row,
                 absl::Span<double> means) {
  for (size_t i = 0; i < rows; ++i) {
    const double* row = &table[next_row() * means.size()];
    for (size_t j = 0; j < means.size(); ++j) means[j] += row[j];
  }
  for (double& mean : means) mean /= static_cast<double>(rows);
}

}  // namespace

Estimate BootstrapMedian(std::vector<double> values) {
  const size_t count = values.size();
  if (count == 0) return {};
  std::sort(values.begin(), values.end());
  Estimate median = {.value =
                         (values[(count - 1) / 2] + values[count / 2]) / 2};
  if (count < kFewestForInterval) return median;
  // How many values lie beyond each end of the interval.
  size_t outside = (count - 1) / 2;
  while (outside > 0 && ChanceOfMedianAmong(outside, count) >= kTail) --outside;
  median.low = values[outside];
  median.high = values[count - 1 - outside];
  return median;
}

PairedBootstrap::PairedBootstrap(absl::Span<const double> table, size_t series)
    : series_(series) {
  if (table.empty()) return;
  const size_t rows = table.size() / series;
  means_.resize(series);
  AverageRows(
      table, rows, [row = size_t{0}]() mutable { return row++; },
      absl::MakeSpan(means_));
  if (rows < kFewestForInterval) return;

  // The standard fixes this engine's numbers, but not a distribution's.
  std::mt19937 random(rows);
  const auto draw = [&] { return (uint64_t{random()} * rows) >> 32; };
  resampled_means_.resize(kResamples * series);
  for (size_t i = 0; i < kResamples; ++i) {
    AverageRows(table, rows, draw, {&resampled_means_[i * series], series});
  }
}

Estimate PairedBootstrap::Difference(size_t first, size_t second) const {
  if (means_.empty()) return {};
  Estimate difference = {.value = means_[first] - means_[second]};
  if (resampled_means_.empty()) return difference;
  std::vector<double> resampled(kResamples);
  for (size_t i = 0; i < kResamples; ++i) {
    const double* means = &resampled_means_[i * series_];
    resampled[i] = means[first] - means[second];
  }
  const auto low = resampled.begin() + kResamplesInTail;
  const auto high = resampled.end() - 1 - kResamplesInTail;
  std::nth_element(resampled.begin(), low, resampled.end());
  std::nth_element(low + 1, high, resampled.end());
  difference.low = *low;
  difference.high = *high;
  return difference;
}

}  // namespace docdyn
