#include "core/tree/strip_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tree/strip_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace docdyn::fit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, kBlockSize>;
using Doubles = hn::Vec<DoubleTag>;
constexpr DoubleTag kDoubles;
constexpr hn::Rebind<float, DoubleTag> kFloats;

constexpr int32_t kLanes = hn::MaxLanes(kDoubles);
constexpr int32_t kVectors = kBlockSize / kLanes;

// A sum that is kept in kBlockSize parts.
struct Parts {
  HWY_INLINE Parts() {
    HWY_UNROLL(8)
    for (Doubles& vector : vectors) vector = hn::Zero(kDoubles);
  }

  HWY_INLINE double Sum() const {
    HWY_ALIGN double parts[kBlockSize];
    HWY_UNROLL(8)
    for (int32_t vector = 0; vector < kVectors; ++vector) {
      hn::Store(vectors[vector], kDoubles, parts + vector * kLanes);
    }
    return ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
           ((parts[1] + parts[5]) + (parts[3] + parts[7]));
  }

  Doubles vectors[kVectors];
};

HWY_INLINE Doubles Widened(const float* values) {
  return hn::PromoteTo(kDoubles, hn::LoadU(kFloats, values));
}

// Calls `visit` with each vector of a strip's blocks: its number in the block,
// its first column, and its weights, which are zero outside the strip.
template <typename Visit>
HWY_INLINE void ForEachVector(const Strip& strip, const float* weights,
                              Visit visit) {
  const auto visit_block = [&](int32_t block, bool at_edge) HWY_ATTR {
    HWY_UNROLL(8)
    for (int32_t vector = 0; vector < kVectors; ++vector) {
      const int32_t at = block + vector * kLanes;
      Doubles weight = Widened(weights + at);
      if (at_edge) {
        const Doubles columns = hn::Iota(kDoubles, 0) + hn::Set(kDoubles, at);
        weight = hn::IfThenElseZero(
            hn::And(hn::Ge(columns, hn::Set(kDoubles, strip.begin)),
                    hn::Lt(columns, hn::Set(kDoubles, strip.end))),
            weight);
      }
      visit(vector, at, weight);
    }
  };
  for (int32_t block = strip.padded_begin(); block < strip.end;
       block += kBlockSize) {
    visit_block(block, block < strip.begin || block + kBlockSize > strip.end);
  }
}

HWY_INLINE void AddTo(double* totals, Doubles values) {
  hn::StoreU(hn::Add(hn::LoadU(kDoubles, totals), values), kDoubles, totals);
}

HWY_INLINE void Credit(const Strip& strip, double sum, PairTotals totals) {
  totals.leaves[strip.leaf] += sum;
  totals.forks[strip.fork] += sum;
}

// What a path of the strip measures, less the depth of its other leaf.
HWY_INLINE Doubles PathBase(const Strip& strip, Depths depths) {
  return hn::Set(kDoubles,
                 depths.leaves[strip.leaf] - 2 * depths.nodes[strip.fork]);
}

HWY_FLATTEN double MeasureStrips(absl::Span<const Strip> strips,
                                 const float* distances, const float* weights,
                                 Depths depths, PairTotals weight_totals,
                                 PairTotals error_totals) {
  Parts squares;
  for (const Strip strip : strips) {
    const Doubles base = PathBase(strip, depths);
    Parts weight_sum;
    Parts error_sum;
    ForEachVector(strip, weights,
                  [&](int32_t vector, int32_t at, Doubles weight) HWY_ATTR {
                    const Doubles error =
                        base + hn::LoadU(kDoubles, depths.leaves + at) -
                        Widened(distances + at);
                    const Doubles weighted = weight * error;
                    AddTo(weight_totals.leaves + at, weight);
                    AddTo(error_totals.leaves + at, weighted);
                    weight_sum.vectors[vector] += weight;
                    error_sum.vectors[vector] += weighted;
                    squares.vectors[vector] += weighted * error;
                  });
    Credit(strip, weight_sum.Sum(), weight_totals);
    Credit(strip, error_sum.Sum(), error_totals);
  }
  return squares.Sum();
}

HWY_FLATTEN void WeighPaths(absl::Span<const Strip> strips,
                            const float* weights, Depths depths,
                            PairTotals totals) {
  for (const Strip strip : strips) {
    const Doubles base = PathBase(strip, depths);
    Parts sum;
    ForEachVector(strip, weights,
                  [&](int32_t vector, int32_t at, Doubles weight) HWY_ATTR {
                    const Doubles weighted =
                        weight *
                        (base + hn::LoadU(kDoubles, depths.leaves + at));
                    AddTo(totals.leaves + at, weighted);
                    sum.vectors[vector] += weighted;
                  });
    Credit(strip, sum.Sum(), totals);
  }
}

}  // namespace
}  // namespace docdyn::fit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace docdyn::fit {

HWY_EXPORT(MeasureStrips);
HWY_EXPORT(WeighPaths);

double MeasureStrips(absl::Span<const Strip> strips, const float* distances,
                     const float* weights, Depths depths,
                     PairTotals weight_totals, PairTotals error_totals) {
  return HWY_DYNAMIC_DISPATCH(MeasureStrips)(strips, distances, weights, depths,
                                             weight_totals, error_totals);
}

void WeighPaths(absl::Span<const Strip> strips, const float* weights,
                Depths depths, PairTotals totals) {
  HWY_DYNAMIC_DISPATCH(WeighPaths)(strips, weights, depths, totals);
}

}  // namespace docdyn::fit
#endif  // HWY_ONCE
