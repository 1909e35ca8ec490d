#ifndef DOCDYN_CORE_TREE_RANDOM_H_
#define DOCDYN_CORE_TREE_RANDOM_H_

#include <cstddef>
#include <cstdint>

namespace docdyn::fit {

// SplitMix64's finaliser.
inline uint64_t Mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

// SplitMix64. The standard and Abseil distributions may differ from one build
// to the next, and a seed must give the same tree everywhere.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(Mix(seed)) {}

  uint64_t Bits() { return Mix(state_ += 0x9E3779B97F4A7C15); }

  // In [0, limit), for a limit below 2^32.
  size_t Below(size_t limit) { return (Bits() >> 32) * limit >> 32; }

  // In [0, 1).
  double Fraction() { return static_cast<double>(Bits() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_RANDOM_H_
