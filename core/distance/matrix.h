#ifndef DOCDYN_CORE_DISTANCE_MATRIX_H_
#define DOCDYN_CORE_DISTANCE_MATRIX_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <variant>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/base/large_buffer.h"

namespace docdyn {

// A row-major table whose entries start uninitialised.
template <typename T>
class Matrix {
 public:
  using Entry = T;

  Matrix() = default;
  Matrix(size_t rows, size_t columns)
      : rows_(rows), columns_(columns), entries_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  T* Row(size_t row) { return entries_.data() + row * columns_; }
  const T* Row(size_t row) const { return entries_.data() + row * columns_; }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  LargeBuffer<T> entries_;
};

// Edit distances, in 16 bits where they fit and in 32 where they may not.
class DistanceMatrix {
 public:
  // Whether texts of up to `longest` words need 32 bits.
  static bool NeedsWide(size_t longest) {
    return longest > std::numeric_limits<uint16_t>::max();
  }

  DistanceMatrix() = default;
  DistanceMatrix(size_t rows, size_t columns, bool wide) {
    if (wide) {
      table_ = Matrix<uint32_t>(rows, columns);
    } else {
      table_ = Matrix<uint16_t>(rows, columns);
    }
  }

  // Calls `visitor` with the Matrix<uint16_t> or Matrix<uint32_t> inside.
  template <typename Visitor>
  decltype(auto) Visit(Visitor&& visitor) {
    return std::visit(std::forward<Visitor>(visitor), table_);
  }
  template <typename Visitor>
  decltype(auto) Visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), table_);
  }

  bool wide() const { return table_.index() == 1; }
  size_t rows() const {
    return Visit([](const auto& table) { return table.rows(); });
  }
  size_t columns() const {
    return Visit([](const auto& table) { return table.columns(); });
  }
  uint32_t At(size_t row, size_t column) const {
    return Visit(
        [=](const auto& table) -> uint32_t { return table.Row(row)[column]; });
  }

  // The entries as they lie in memory: little-endian on supported machines.
  absl::Span<const char> bytes() const {
    return Visit([](const auto& table) {
      return absl::Span<const char>(
          reinterpret_cast<const char*>(table.Row(0)),
          table.rows() * table.columns() * sizeof(*table.Row(0)));
    });
  }
  absl::Span<char> mutable_bytes() {
    return {const_cast<char*>(bytes().data()), bytes().size()};
  }

 private:
  std::variant<Matrix<uint16_t>, Matrix<uint32_t>> table_;
};

// A square matrix that need not fit in memory.
struct MatrixStream {
  using BandFn = absl::FunctionRef<absl::Status(size_t first_row,
                                                const DistanceMatrix& band)>;

  // `matrix`, which must outlive the stream, as a single band.
  static MatrixStream Of(const DistanceMatrix& matrix) {
    return {matrix.rows(), matrix.wide(),
            [&matrix](BandFn consume) { return consume(0, matrix); }};
  }

  size_t size = 0;
  bool wide = false;
  // Hands over bands of whole rows, from the top. May be called again.
  std::function<absl::Status(BandFn)> read;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_MATRIX_H_
