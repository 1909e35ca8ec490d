#ifndef DOCDYN_CORE_GROUPING_SKETCH_H_
#define DOCDYN_CORE_GROUPING_SKETCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/grouping/terms.h"

namespace docdyn {

struct WeightedTerm {
  uint32_t term;
  float weight;
};

// The heaviest terms of a text, or of the mean of several: a sparse vector in
// four cache lines.
struct alignas(64) Sketch {
  static constexpr size_t kTerms = 63;

  // Keeps the heaviest of `terms`; among equals, the first.
  static Sketch Of(absl::Span<const WeightedTerm> terms);

  float SquaredLength() const;
  void Prefetch() const {
    for (size_t i = 0; i < kTerms; i += 16) __builtin_prefetch(&entries[i]);
  }

  // Heaviest first. Terms count from 1; unused entries are all zero.
  std::array<TermEntry, kTerms> entries;
  float scale;  // An entry's weight is its value times this.
};

// The heaviest few terms of a sketch, and then zeros if it has no more.
using KeyTerms = std::array<uint32_t, 8>;
KeyTerms KeyTermsOf(const Sketch& sketch);

// Arithmetic on sketches, through a table with a place for every term.
class SketchAlgebra {
 public:
  explicit SketchAlgebra(size_t terms) : values_(terms + 1) {}

  float Dot(const Sketch& a, const Sketch& b);

  // a * share + b * (1 - share).
  Sketch Blend(const Sketch& a, const Sketch& b, float share);

 private:
  // Sets the table to the values of `sketch`.
  void Hold(const Sketch& sketch);

  std::vector<uint8_t> values_;
  Sketch held_ = {};
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_SKETCH_H_
