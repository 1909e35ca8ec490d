#include "core/tree/row_kernels.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tree/row_kernels.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace docdyn::fit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kRowPadding>;
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag kFloats;

template <typename Tag, typename Entry>
HWY_INLINE hn::Vec<Tag> LoadAsFloats(Tag tag, const Entry* entries) {
  const hn::Rebind<int32_t, Tag> integers;
  const auto loaded = hn::LoadU(hn::Rebind<Entry, Tag>(), entries);
  if constexpr (std::is_same_v<Entry, uint16_t>) {
    return hn::ConvertTo(tag, hn::PromoteTo(integers, loaded));
  } else if constexpr (std::is_same_v<Entry, uint32_t>) {
    return hn::ConvertTo(tag, hn::BitCast(integers, loaded));
  } else {
    return loaded;
  }
}

// Loads whole vectors from `column` on, and returns where it stopped.
template <typename Tag, typename Entry>
HWY_INLINE size_t LoadVectors(Tag tag, const DistanceTable table,
                              const Entry* entries, size_t row, size_t column,
                              float* distances) {
  for (; column + hn::Lanes(tag) <= table.size; column += hn::Lanes(tag)) {
    const Entry* next = entries + row * table.size + column;
    constexpr size_t kAhead = 1024;
    hwy::Prefetch(next + std::min(kAhead, table.size - column));
    auto values = LoadAsFloats(tag, next);
    if (table.divisors != nullptr) {
      values =
          hn::Div(values, hn::Max(hn::Set(tag, table.divisors[row]),
                                  hn::LoadU(tag, table.divisors + column)));
    }
    hn::StoreU(hn::Mul(values, hn::Set(tag, table.scale)), tag,
               distances + column);
  }
  return column;
}

template <typename Entry>
void LoadIfHeld(const DistanceTable& table, size_t row, float* distances) {
  const Entry* const* entries = std::get_if<const Entry*>(&table.entries);
  if (entries == nullptr) return;
  const size_t rest = LoadVectors(kFloats, table, *entries, row, 0, distances);
  LoadVectors(hn::CappedTag<float, 1>(), table, *entries, row, rest, distances);
}

// Multiplies out the exponent's binary digits, with square roots for those
// after the point. Unlike std::pow, these round alike on every machine.
HWY_INLINE Floats Raise(Floats base, float exponent) {
  if (HWY_LIKELY(exponent == 2)) return hn::Mul(base, base);
  Floats result = hn::Set(kFloats, 1);
  const int whole = static_cast<int>(exponent);
  for (int factor = 0; factor < whole; ++factor) {
    result = hn::Mul(result, base);
  }
  exponent -= whole;
  constexpr int kDigits = std::numeric_limits<float>::digits;
  for (int digit = 0; digit < kDigits && exponent > 0; ++digit) {
    base = hn::Sqrt(base);
    exponent *= 2;
    if (exponent >= 1) {
      result = hn::Mul(result, base);
      --exponent;
    }
  }
  return result;
}

HWY_INLINE Floats Weigh(const Weighting weighting, Floats distance,
                        float row_mass, const float* column_masses) {
  return hn::Div(
      hn::Mul(hn::Set(kFloats, row_mass), hn::LoadU(kFloats, column_masses)),
      Raise(hn::Max(distance, hn::Set(kFloats, weighting.floor)),
            static_cast<float>(weighting.power)));
}

void LoadDistances(const DistanceTable& table, size_t row, float* distances) {
  LoadIfHeld<uint16_t>(table, row, distances);
  LoadIfHeld<uint32_t>(table, row, distances);
  LoadIfHeld<float>(table, row, distances);
  std::fill(distances + table.size, distances + PaddedWidth(table.size), 0.0F);
}

RowSummary SummarizeRow(const float* distances, size_t width) {
  const hn::RebindToUnsigned<FloatTag> words;
  auto hash = hn::Zero(words);
  Floats smallest = hn::Set(kFloats, std::numeric_limits<float>::max());
  Floats largest = hn::Zero(kFloats);
  for (size_t column = 0; column < width; column += hn::Lanes(kFloats)) {
    const Floats distance = hn::LoadU(kFloats, distances + column);
    auto bits = hn::BitCast(words, distance);
    for (int round = 0; round < 2; ++round) {
      bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<15>(bits)),
                     hn::Set(words, 0x9E3779B1U));
    }
    hash = hn::Add(hash, hn::Xor(bits, hn::ShiftRight<15>(bits)));
    smallest = hn::IfThenElse(hn::Gt(distance, hn::Zero(kFloats)),
                              hn::Min(smallest, distance), smallest);
    largest = hn::Max(largest, distance);
  }
  // SumOfLanes adds as signed integers under GCC, and these overflow.
  HWY_ALIGN uint32_t hashes[kRowPadding] = {};
  hn::Store(hash, words, hashes);
  return {std::accumulate(hashes, hashes + kRowPadding, 0U),
          hn::GetLane(hn::MinOfLanes(kFloats, smallest)),
          hn::GetLane(hn::MaxOfLanes(kFloats, largest))};
}

void WeighRow(const Weighting weighting, const float* distances, float row_mass,
              const float* column_masses, size_t width, float* weights) {
  for (size_t column = 0; column < width; column += hn::Lanes(kFloats)) {
    hn::StoreU(Weigh(weighting, hn::LoadU(kFloats, distances + column),
                     row_mass, column_masses + column),
               kFloats, weights + column);
  }
}

void StartProfile(const Weighting weighting, const float* distances,
                  float row_mass, const float* column_masses, size_t width,
                  float* profile) {
  for (size_t column = 0; column < width; column += hn::Lanes(kFloats)) {
    const Floats distance = hn::LoadU(kFloats, distances + column);
    const Floats weight =
        Weigh(weighting, distance, row_mass, column_masses + column);
    hn::StoreU(weight, kFloats, profile + column);
    hn::StoreU(hn::Mul(weight, distance), kFloats, profile + width + column);
  }
}

void JoinProfiles(const float* first, float first_length, const float* second,
                  float second_length, size_t width, float* joined) {
  for (size_t column = 0; column < width; column += hn::Lanes(kFloats)) {
    const Floats first_weight = hn::LoadU(kFloats, first + column);
    const Floats second_weight = hn::LoadU(kFloats, second + column);
    const Floats reach = hn::Add(hn::LoadU(kFloats, first + width + column),
                                 hn::LoadU(kFloats, second + width + column));
    const Floats spent =
        hn::Add(hn::Mul(first_weight, hn::Set(kFloats, first_length)),
                hn::Mul(second_weight, hn::Set(kFloats, second_length)));
    hn::StoreU(hn::Add(first_weight, second_weight), kFloats, joined + column);
    hn::StoreU(hn::Sub(reach, spent), kFloats, joined + width + column);
  }
}

}  // namespace
}  // namespace docdyn::fit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace docdyn::fit {

HWY_EXPORT(LoadDistances);
HWY_EXPORT(SummarizeRow);
HWY_EXPORT(WeighRow);
HWY_EXPORT(StartProfile);
HWY_EXPORT(JoinProfiles);

void LoadDistances(const DistanceTable& table, size_t row, float* distances) {
  HWY_DYNAMIC_DISPATCH(LoadDistances)(table, row, distances);
}

RowSummary SummarizeRow(const float* distances, size_t width) {
  return HWY_DYNAMIC_DISPATCH(SummarizeRow)(distances, width);
}

void WeighRow(const Weighting& weighting, const float* distances,
              float row_mass, const float* column_masses, size_t width,
              float* weights) {
  HWY_DYNAMIC_DISPATCH(WeighRow)
  (weighting, distances, row_mass, column_masses, width, weights);
}

void StartProfile(const Weighting& weighting, const float* distances,
                  float row_mass, const float* column_masses, size_t width,
                  float* profile) {
  HWY_DYNAMIC_DISPATCH(StartProfile)
  (weighting, distances, row_mass, column_masses, width, profile);
}

void JoinProfiles(const float* first, float first_length, const float* second,
                  float second_length, size_t width, float* joined) {
  HWY_DYNAMIC_DISPATCH(JoinProfiles)
  (first, first_length, second, second_length, width, joined);
}

}  // namespace docdyn::fit
#endif  // HWY_ONCE
