#ifndef DOCDYN_CORE_TREE_ROW_KERNELS_H_
#define DOCDYN_CORE_TREE_ROW_KERNELS_H_

// Vector loops over one row of a matrix. Each entry of a result depends on one
// column alone and no multiply is fused with an add, so every instruction set
// gives the same bits.

#include <cstddef>
#include <cstdint>
#include <variant>

namespace docdyn::fit {

// Rows of floats are padded with zeros to a multiple of this, and a `width`
// below is such a multiple.
inline constexpr size_t kRowPadding = 16;

inline size_t PaddedWidth(size_t columns) {
  return (columns + kRowPadding - 1) / kRowPadding * kRowPadding;
}

// A square matrix as the caller holds it.
struct DistanceTable {
  std::variant<const uint16_t*, const uint32_t*, const float*> entries;
  size_t size = 0;
  // If not null, an entry is divided by the larger of its row's and column's.
  const float* divisors = nullptr;
  // A power of two that multiplies every entry.
  float scale = 1;
};

// Writes a row of `table`, padded.
void LoadDistances(const DistanceTable& table, size_t row, float* distances);

struct RowSummary {
  uint32_t hash;  // The same for any order of the columns.
  float smallest_positive;
  float largest;
};

RowSummary SummarizeRow(const float* distances, size_t width);

// A pair weighs 1 / max(distance, floor)^power, times each side's mass.
struct Weighting {
  double power = 2;
  float floor = 0;
};

void WeighRow(const Weighting& weighting, const float* distances,
              float row_mass, const float* column_masses, size_t width,
              float* weights);

// A clade's profile is all that placing it needs: two rows, end to end. For
// each column j they hold the sums, over the clade's leaves i, of w(i,j) and of
// w(i,j) * (d(i,j) - the depth of i in the clade).
void StartProfile(const Weighting& weighting, const float* distances,
                  float row_mass, const float* column_masses, size_t width,
                  float* profile);

// The profile of two clades joined by branches of the given lengths.
void JoinProfiles(const float* first, float first_length, const float* second,
                  float second_length, size_t width, float* joined);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_ROW_KERNELS_H_
