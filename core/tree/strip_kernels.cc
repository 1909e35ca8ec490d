#include "core/tree/strip_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tree/strip_kernels.cc"
#include <hwy/cache_control.h>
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

HWY_INLINE double SumOfParts(const double* parts) {
  return ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
         ((parts[1] + parts[5]) + (parts[3] + parts[7]));
}

HWY_INLINE void AddTo(double* totals, Doubles values) {
  hn::StoreU(hn::Add(hn::LoadU(kDoubles, totals), values), kDoubles, totals);
}

HWY_INLINE void Credit(const Strip& strip, const double* parts,
                       PairTotals totals) {
  const double sum = SumOfParts(parts);
  totals.leaves[strip.leaf] += sum;
  totals.forks[strip.fork] += sum;
}

// What a path of the strip measures, less the depth of its other leaf.
HWY_INLINE Doubles PathBase(const Strip& strip, Depths depths) {
  return hn::Set(kDoubles,
                 depths.leaves[strip.leaf] - 2 * depths.nodes[strip.fork]);
}

double MeasureStrips(absl::Span<const Strip> strips, const float* distances,
                     const float* weights, Depths depths, float* packed,
                     PairTotals weight_totals, PairTotals error_totals) {
  const auto lanes = static_cast<int32_t>(hn::Lanes(kDoubles));
  const hn::RebindToSigned<decltype(kFloats)> integers;
  HWY_ALIGN double weight_parts[kBlockSize];
  HWY_ALIGN double error_parts[kBlockSize];
  HWY_ALIGN double square_parts[kBlockSize] = {};
  for (const Strip strip : strips) {
    const Doubles base = PathBase(strip, depths);
    const auto before = hn::Set(integers, strip.begin - 1);
    const auto end = hn::Set(integers, strip.end);
    for (int32_t part = 0; part < kBlockSize; part += lanes) {
      Doubles weight_sum = hn::Zero(kDoubles);
      Doubles error_sum = hn::Zero(kDoubles);
      Doubles square_sum = hn::Zero(kDoubles);
      float* stored = packed + strip.offset + part;
      const int32_t first = strip.padded_begin() + part;
      auto columns = hn::Add(hn::Iota(integers, 0), hn::Set(integers, first));
      for (int32_t at = first; at < strip.padded_end(); at += kBlockSize) {
        const auto inside =
            hn::And(hn::Gt(columns, before), hn::Lt(columns, end));
        columns = hn::Add(columns, hn::Set(integers, kBlockSize));
        const auto narrow = hn::IfThenElseZero(
            hn::RebindMask(kFloats, inside), hn::LoadU(kFloats, weights + at));
        hn::StoreU(narrow, kFloats, stored + (at - first));
        const Doubles weight = hn::PromoteTo(kDoubles, narrow);
        const Doubles error = hn::Sub(
            hn::Add(base, hn::LoadU(kDoubles, depths.leaves + at)),
            hn::PromoteTo(kDoubles, hn::LoadU(kFloats, distances + at)));
        const Doubles weighted = hn::Mul(weight, error);
        AddTo(weight_totals.leaves + at, weight);
        AddTo(error_totals.leaves + at, weighted);
        weight_sum = hn::Add(weight_sum, weight);
        error_sum = hn::Add(error_sum, weighted);
        square_sum = hn::Add(square_sum, hn::Mul(weighted, error));
      }
      hn::Store(weight_sum, kDoubles, weight_parts + part);
      hn::Store(error_sum, kDoubles, error_parts + part);
      AddTo(square_parts + part, square_sum);
    }
    Credit(strip, weight_parts, weight_totals);
    Credit(strip, error_parts, error_totals);
  }
  return SumOfParts(square_parts);
}

void WeighPaths(absl::Span<const Strip> strips, const float* packed,
                Depths depths, PairTotals totals) {
  const auto lanes = static_cast<int32_t>(hn::Lanes(kDoubles));
  HWY_ALIGN double parts[kBlockSize];
  for (const Strip strip : strips) {
    const Doubles base = PathBase(strip, depths);
    for (int32_t part = 0; part < kBlockSize; part += lanes) {
      Doubles sum = hn::Zero(kDoubles);
      const float* stored = packed + strip.offset + part;
      const int32_t first = strip.padded_begin() + part;
      for (int32_t at = first; at < strip.padded_end(); at += kBlockSize) {
        hwy::Prefetch(stored + (at - first) + kPrefetchWeights);
        const Doubles weighted = hn::Mul(
            hn::PromoteTo(kDoubles, hn::LoadU(kFloats, stored + (at - first))),
            hn::Add(base, hn::LoadU(kDoubles, depths.leaves + at)));
        AddTo(totals.leaves + at, weighted);
        sum = hn::Add(sum, weighted);
      }
      hn::Store(sum, kDoubles, parts + part);
    }
    Credit(strip, parts, totals);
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
                     const float* weights, Depths depths, float* packed,
                     PairTotals weight_totals, PairTotals error_totals) {
  return HWY_DYNAMIC_DISPATCH(MeasureStrips)(
      strips, distances, weights, depths, packed, weight_totals, error_totals);
}

void WeighPaths(absl::Span<const Strip> strips, const float* packed,
                Depths depths, PairTotals totals) {
  HWY_DYNAMIC_DISPATCH(WeighPaths)(strips, packed, depths, totals);
}

}  // namespace docdyn::fit
#endif  // HWY_ONCE
