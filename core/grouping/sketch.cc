#include "core/grouping/sketch.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace docdyn {

Sketch Sketch::Of(absl::Span<const WeightedTerm> terms) {
  float heaviest = 0;
  for (const WeightedTerm& term : terms) {
    heaviest = std::max(heaviest, term.weight);
  }
  Sketch sketch = {.entries = {}, .scale = heaviest / TermEntry::kMaxValue};
  if (heaviest == 0) return sketch;
  const auto value_of = [per_weight = 1 / sketch.scale](float weight) {
    return static_cast<uint32_t>(weight * per_weight);
  };
  // A counting sort, from the largest value down.
  std::array<uint32_t, TermEntry::kMaxValue + 1> places = {};
  for (const WeightedTerm& term : terms) ++places[value_of(term.weight)];
  for (uint32_t value = TermEntry::kMaxValue, next = 0; value > 0; --value) {
    next += std::exchange(places[value], next);
  }
  places[0] = kTerms;
  std::array<TermEntry, kTerms + 1> sorted = {};  // The last takes the rest.
  for (const WeightedTerm& term : terms) {
    const uint32_t value = value_of(term.weight);
    sorted[std::min<size_t>(places[value]++, kTerms)] = {term.term, value};
  }
  std::copy_n(sorted.begin(), kTerms, sketch.entries.begin());
  return sketch;
}

float Sketch::SquaredLength() const {
  uint32_t sum = 0;
  for (const TermEntry entry : entries) sum += entry.value * entry.value;
  return sum * scale * scale;
}

KeyTerms KeyTermsOf(const Sketch& sketch) {
  KeyTerms terms;
  for (size_t i = 0; i < terms.size(); ++i) terms[i] = sketch.entries[i].term;
  return terms;
}

void SketchAlgebra::Hold(const Sketch& sketch) {
  if (std::memcmp(&held_.entries, &sketch.entries, sizeof(held_.entries)) ==
      0) {
    return;
  }
  uint8_t* const values = values_.data();
  for (const TermEntry entry : held_.entries) values[entry.term] = 0;
  held_ = sketch;
  for (const TermEntry entry : held_.entries) values[entry.term] = entry.value;
}

float SketchAlgebra::Dot(const Sketch& a, const Sketch& b) {
  Hold(a);
  uint32_t sum = 0;
  for (const TermEntry entry : b.entries) {
    sum += values_[entry.term] * entry.value;
  }
  return sum * (a.scale * b.scale);
}

Sketch SketchAlgebra::Blend(const Sketch& a, const Sketch& b, float share) {
  Hold(a);
  const float a_scale = a.scale * share;
  const float b_scale = b.scale * (1 - share);
  std::array<WeightedTerm, 2 * Sketch::kTerms> terms;
  WeightedTerm* next = terms.data();
  // Taking values out of the table leaves only those that `b` lacks.
  for (const TermEntry entry : b.entries) {
    *next++ = {entry.term, entry.value * b_scale +
                               std::exchange(values_[entry.term], 0) * a_scale};
  }
  for (const TermEntry entry : a.entries) {
    *next++ = {entry.term, std::exchange(values_[entry.term], 0) * a_scale};
  }
  held_ = {};
  return Sketch::Of(terms);
}

}  // namespace docdyn
