#include "core/distance/transpose.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/distance/transpose.cc"
#include "hwy/foreach_target.h"
// This must follow foreach_target.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace docdyn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Transposes a square with a vector of 128 bits in each row.
template <typename D, typename T>
HWY_INLINE void TransposeSquare(D d, const T* from, size_t from_stride, T* to,
                                size_t to_stride) {
  constexpr size_t kSide = hn::MaxLanes(D());
  hn::Vec<D> rows[kSide];
  HWY_UNROLL(8)
  for (size_t i = 0; i < kSide; ++i) {
    rows[i] = hn::LoadU(d, from + i * from_stride);
  }
#if HWY_TARGET != HWY_SCALAR
  // Each perfect shuffle moves one bit of the row number to the column number.
  HWY_UNROLL(8)
  for (size_t bit = 1; bit < kSide; bit *= 2) {
    hn::Vec<D> shuffled[kSide];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kSide / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
      shuffled[2 * i + 1] =
          hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
    }
    HWY_UNROLL(8)
    for (size_t i = 0; i < kSide; ++i) rows[i] = shuffled[i];
  }
#endif
  HWY_UNROLL(8)
  for (size_t i = 0; i < kSide; ++i) hn::StoreU(rows[i], d, to + i * to_stride);
}

template <typename T>
void TransposeAny(const T* from, size_t from_stride, size_t rows,
                  size_t columns, T* to, size_t to_stride) {
  constexpr hn::CappedTag<T, 16 / sizeof(T)> kTag;
  constexpr size_t kSide = hn::MaxLanes(kTag);
  const size_t whole_rows = rows / kSide * kSide;
  const size_t whole_columns = columns / kSide * kSide;
  for (size_t column = 0; column < whole_columns; column += kSide) {
    for (size_t row = 0; row < whole_rows; row += kSide) {
      TransposeSquare(kTag, from + row * from_stride + column, from_stride,
                      to + column * to_stride + row, to_stride);
    }
  }
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = column < whole_columns ? whole_rows : 0; row < rows;
         ++row) {
      to[column * to_stride + row] = from[row * from_stride + column];
    }
  }
}

// HWY_EXPORT takes plain function names.
// NOLINTBEGIN(readability-identifier-naming)
constexpr auto& TransposeNarrow = TransposeAny<uint16_t>;
constexpr auto& TransposeWide = TransposeAny<uint32_t>;
// NOLINTEND(readability-identifier-naming)

}  // namespace
}  // namespace docdyn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace docdyn {

HWY_EXPORT(TransposeNarrow);
HWY_EXPORT(TransposeWide);

void Transpose(const uint16_t* from, size_t from_stride, size_t rows,
               size_t columns, uint16_t* to, size_t to_stride) {
  const auto transpose = HWY_DYNAMIC_DISPATCH(TransposeNarrow);
  transpose(from, from_stride, rows, columns, to, to_stride);
}

void Transpose(const uint32_t* from, size_t from_stride, size_t rows,
               size_t columns, uint32_t* to, size_t to_stride) {
  const auto transpose = HWY_DYNAMIC_DISPATCH(TransposeWide);
  transpose(from, from_stride, rows, columns, to, to_stride);
}

}  // namespace docdyn
#endif  // HWY_ONCE
