#include "core/tree/problem.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "core/base/parallel.h"
#include "core/tree/random.h"

namespace docdyn::fit {
namespace {

// Calls `visit` with each index into `rows` and that row, on several threads.
void ForEachRow(const DistanceTable& table, absl::Span<const int32_t> rows,
                WorkMeter& meter,
                absl::FunctionRef<void(size_t, const float*)> visit) {
  constexpr size_t kRowsPerTask = 256;
  ParallelFor(
      (rows.size() + kRowsPerTask - 1) / kRowsPerTask, [&](size_t task) {
        std::vector<float> distances(PaddedWidth(table.size));
        const size_t end = std::min(rows.size(), (task + 1) * kRowsPerTask);
        for (size_t at = task * kRowsPerTask; at < end && meter.Add(table.size);
             ++at) {
          LoadDistances(table, rows[at], distances.data());
          visit(at, distances.data());
        }
      });
}

// A key for each row that no reordering of the matrix changes. Rows that hold
// the same values are told apart by which other rows they hold them for.
std::vector<uint64_t> RowKeys(const DistanceTable& table,
                              absl::Span<const RowSummary> summaries,
                              WorkMeter& meter) {
  absl::flat_hash_map<uint32_t, int32_t> counts;
  for (const RowSummary& summary : summaries) ++counts[summary.hash];
  std::vector<uint64_t> keys;
  std::vector<int32_t> tied;
  for (const RowSummary& summary : summaries) {
    if (counts[summary.hash] > 1) tied.push_back(keys.size());
    keys.push_back(Mix(summary.hash));
  }
  ForEachRow(table, tied, meter, [&](size_t at, const float* distances) {
    uint64_t key = 0;
    for (size_t column = 0; column < table.size; ++column) {
      key += Mix(uint64_t{summaries[column].hash} << 32 |
                 std::bit_cast<uint32_t>(distances[column]));
    }
    keys[tied[at]] = key;
  });
  return keys;
}

// About the distance that weighs 2^`bits` times what a distance of one does.
float DistanceWeighing(int bits, double power) {
  constexpr double kMostBits = 100;
  return std::ldexp(1.0F, -static_cast<int>(std::min(bits / power, kMostBits)));
}

// A copy must save reading many duplicates, or be small; and for a large matrix
// it must take no more than a small part of the matrix's memory.
size_t MostLeavesToCopy(size_t rows) {
  constexpr size_t kSmall = 256;
  constexpr size_t kModerate = 2500;
  return std::max(
      {std::min(rows, kSmall), std::min(rows * 3 / 5, kModerate), rows / 12});
}

}  // namespace

Problem::Problem(DistanceTable table, absl::Span<const std::string> names,
                 Duplicates duplicates, WorkMeter& meter)
    : table_(table), documents_(table.size) {
  std::vector<int32_t> order(table.size);
  std::iota(order.begin(), order.end(), 0);
  std::vector<RowSummary> summaries(table.size);
  ForEachRow(table, order, meter, [&](size_t row, const float* distances) {
    summaries[row] = SummarizeRow(distances, width());
  });
  if (meter.stopped()) return;
  ChooseScale(summaries);
  const std::vector<uint64_t> keys = RowKeys(table, summaries, meter);
  std::ranges::sort(order, {}, [&](int32_t row) {
    return std::tuple(keys[row],
                      names.empty() ? std::string_view() : names[row], row);
  });
  CollectLeaves(order, keys, duplicates, meter);

  // Without a copy, each leaf would read a column for every duplicate too.
  if (leaves_.size() <= MostLeavesToCopy(table.size)) CopyLeaves(meter);
}

uint64_t Problem::BytesFor(size_t rows) {
  const size_t leaves = MostLeavesToCopy(rows);
  return leaves * PaddedWidth(leaves) * sizeof(float);
}

void Problem::ChooseScale(absl::Span<const RowSummary> summaries) {
  const float largest =
      std::ranges::max(summaries, {}, &RowSummary::largest).largest;
  if (largest == 0) return;
  constexpr int kLeastExponent = -120;
  table_.scale =
      std::ldexp(1.0F, -std::max(std::ilogb(largest) + 1, kLeastExponent));
  smallest_positive_ =
      table_.scale *
      std::ranges::min(summaries, {}, &RowSummary::smallest_positive)
          .smallest_positive;
}

// Duplicates are equal rows, and so have equal keys. Rows that are merely at
// distance zero, as in a matrix that is not a metric, stay apart.
void Problem::CollectLeaves(absl::Span<const int32_t> order,
                            absl::Span<const uint64_t> keys,
                            Duplicates duplicates, WorkMeter& meter) {
  std::vector<float> own(width());
  std::vector<float> other(width());
  for (const int32_t row : order) {
    int32_t leaf = row;
    if (duplicates == Duplicates::kCollapse && !leaves_.empty() &&
        keys[leaves_.back()] == keys[row] && meter.Add(table_.size)) {
      LoadDistances(table_, row, own.data());
      for (auto earlier = leaves_.rbegin();
           earlier != leaves_.rend() && keys[*earlier] == keys[row];
           ++earlier) {
        if (own[*earlier] != 0) continue;
        LoadDistances(table_, *earlier, other.data());
        if (own == other) leaf = *earlier;
      }
    }
    if (leaf == row) leaves_.push_back(row);
    documents_[leaf].push_back(row);
  }
}

void Problem::CopyLeaves(WorkMeter& meter) {
  std::vector<std::vector<int32_t>> documents;
  documents.reserve(leaves_.size());
  for (const int32_t row : leaves_) {
    documents.push_back(std::move(documents_[row]));
  }
  documents_ = std::move(documents);
  copy_ = LargeBuffer<float>(leaves_.size() * width());
  ForEachRow(table_, leaves_, meter, [&](size_t leaf, const float* distances) {
    float* copied = copy_.data() + leaf * width();
    for (size_t column = 0; column < width(); ++column) {
      copied[column] = column < leaves_.size() ? distances[leaves_[column]] : 0;
    }
  });
  std::iota(leaves_.begin(), leaves_.end(), 0);
}

Objective Problem::ObjectiveFor(double power) const {
  // A pair at distance zero outweighs the rest by as much as the solver can
  // bear. Only a range of weights that floats cannot hold is cut short.
  constexpr int kZeroBits = 36;
  constexpr int kFloatBits = 64;
  const float floor =
      std::max(std::min(smallest_positive_, DistanceWeighing(kZeroBits, power)),
               DistanceWeighing(kFloatBits, power));
  Objective objective{{power, floor}, std::vector<float>(width())};
  for (const int32_t leaf : leaves_) {
    objective.masses[leaf] = documents_[leaf].size();
  }
  return objective;
}

}  // namespace docdyn::fit
