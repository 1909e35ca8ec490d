// Compiled once for each instruction set, hence the guard that toggles.
#if defined(DOCDYN_CORE_DISTANCE_BITS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DOCDYN_CORE_DISTANCE_BITS_INL_H_
#undef DOCDYN_CORE_DISTANCE_BITS_INL_H_
#else
#define DOCDYN_CORE_DISTANCE_BITS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace docdyn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint64_t> kBits;
using Bits = hn::Vec<decltype(kBits)>;

// How many uint64_t a vector holds.
constexpr size_t kVectorSize = hn::MaxLanes(kBits);

// Whether there are 32 vector registers, rather than 16.
constexpr bool kRoomy =
    (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) || HWY_ARCH_ARM_A64;

// Functions of three vectors that Highway lacks. AVX-512 does each in one
// instruction, given its truth table, which GCC does not find by itself.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

constexpr int kA = 0xF0;
constexpr int kB = 0xCC;
constexpr int kC = 0xAA;

template <int kTruthTable>
HWY_INLINE Bits Ternary(Bits a, Bits b, Bits c) {
  return Bits{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, kTruthTable)};
}
HWY_INLINE Bits EitherButNot(Bits a, Bits b, Bits c) {
  return Ternary < (kA | kB) & ~kC > (a, b, c);
}
HWY_INLINE Bits OrButNot(Bits a, Bits b, Bits c) {
  return Ternary < kA | (kB & ~kC) > (a, b, c);
}
HWY_INLINE Bits Majority(Bits a, Bits b, Bits c) {
  return Ternary < (kA & kB) | ((kA ^ kB) & kC) > (a, b, c);
}

#else

HWY_INLINE Bits EitherButNot(Bits a, Bits b, Bits c) {
  return hn::AndNot(c, a | b);
}
HWY_INLINE Bits OrButNot(Bits a, Bits b, Bits c) {
  return a | hn::AndNot(c, b);
}
HWY_INLINE Bits Majority(Bits a, Bits b, Bits c) {
  return (a & b) | ((a ^ b) & c);
}

#endif

}  // namespace docdyn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // DOCDYN_CORE_DISTANCE_BITS_INL_H_
