#ifndef DOCDYN_CORE_ORDERING_SPARSE_ROWS_H_
#define DOCDYN_CORE_ORDERING_SPARSE_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {

struct Weighted {
  uint32_t index = 0;
  float weight = 0;
};

// Rows of a sparse matrix, back to back.
struct SparseRows {
  size_t size() const { return starts.size() - 1; }
  absl::Span<const Weighted> operator[](size_t row) const {
    return {entries.data() + starts[row], starts[row + 1] - starts[row]};
  }
  void EndRow() { starts.push_back(entries.size()); }

  std::vector<Weighted> entries;
  std::vector<size_t> starts = {0};
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_SPARSE_ROWS_H_
