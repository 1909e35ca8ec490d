#ifndef DOCDYN_CORE_DISTANCE_KERNELS_H_
#define DOCDYN_CORE_DISTANCE_KERNELS_H_

// The two exact kernels. Each compares a text with several others at once,
// which are called lanes. In the table of one pair the lane's words are the
// rows and the text's are the columns. docs/distances.md explains both.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/base/large_buffer.h"
#include "core/distance/sliced_table.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// One text against the lanes in [begin, end).
struct Comparison {
  TokenSpan text;
  size_t begin = 0;
  size_t end = 0;
  // By lane. Holds upper bounds of the distances, which the kernel replaces by
  // the distances. The lower they are, the less it has to compute.
  uint32_t* distances = nullptr;
};

// Memory that the kernels reuse from call to call.
struct KernelMemory {
  // Longer than any token, and all zeros between calls.
  std::vector<uint16_t> slots;
  LargeBuffer<uint64_t> steps;
  LargeBuffer<uint64_t> matches;
};

// The shape of SlicedTable that this processor's kernel reads.
SlicedShape NativeSlicedShape();

// Myers' algorithm, with a lane in each 64 bits of a vector. `lanes` go from
// short to long.
void CompareByMyers(absl::Span<const TokenSpan> lanes,
                    absl::Span<const Comparison> comparisons,
                    KernelMemory& memory);

// A lane in each bit of a vector. `table` has the native shape.
void CompareBySlices(const SlicedTable& table,
                     absl::Span<const Comparison> comparisons,
                     KernelMemory& memory);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_KERNELS_H_
