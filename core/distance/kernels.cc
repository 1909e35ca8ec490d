#include "core/distance/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/distance/kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "core/distance/myers_kernel-inl.h"
#include "core/distance/sliced_kernel-inl.h"
#include "hwy/highway.h"

#if HWY_ONCE
namespace docdyn {

HWY_EXPORT(NativeSlicedShape);
HWY_EXPORT(CompareByMyers);
HWY_EXPORT(CompareBySlices);

SlicedShape NativeSlicedShape() {
  return HWY_DYNAMIC_DISPATCH(NativeSlicedShape)();
}

void CompareByMyers(absl::Span<const TokenSpan> lanes,
                    absl::Span<const Comparison> comparisons,
                    KernelMemory& memory) {
  HWY_DYNAMIC_DISPATCH(CompareByMyers)(lanes, comparisons, memory);
}

void CompareBySlices(const SlicedTable& table,
                     absl::Span<const Comparison> comparisons,
                     KernelMemory& memory) {
  HWY_DYNAMIC_DISPATCH(CompareBySlices)(table, comparisons, memory);
}

}  // namespace docdyn
#endif  // HWY_ONCE
