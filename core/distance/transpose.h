#ifndef DOCDYN_CORE_DISTANCE_TRANSPOSE_H_
#define DOCDYN_CORE_DISTANCE_TRANSPOSE_H_

#include <cstddef>
#include <cstdint>

namespace docdyn {

// Sets to[c * to_stride + r] to from[r * from_stride + c] for every r < rows
// and c < columns. The two rectangles do not overlap.
void Transpose(const uint16_t* from, size_t from_stride, size_t rows,
               size_t columns, uint16_t* to, size_t to_stride);
void Transpose(const uint32_t* from, size_t from_stride, size_t rows,
               size_t columns, uint32_t* to, size_t to_stride);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_TRANSPOSE_H_
