#ifndef DOCDYN_CORE_TRACE_CONTEXTS_H_
#define DOCDYN_CORE_TRACE_CONTEXTS_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/trace/cluster_text.h"
#include "core/trace/figures.h"

namespace docdyn::tracing {

// The words around each figure, which say what it measures, as a vector of
// length one. A word counts for more the nearer it is, and the more of its uses
// in the cluster are beside figures: "mph" for much and "the" for little, in
// any language.
class Contexts {
 public:
  // A feature is a stem nearby, or a stem directly after or before the figure.
  struct Entry {
    uint32_t feature = 0;
    float weight = 0;
  };

  Contexts(const ClusterText& text, absl::Span<const Value> figures);

  absl::Span<const Entry> operator[](uint32_t figure) const {
    return absl::MakeSpan(entries_).subspan(
        starts_[figure], starts_[figure + 1] - starts_[figure]);
  }

  size_t feature_count() const { return kSides * stem_count_; }
  // The feature of being near `word`, on either side.
  uint32_t Nearby(uint32_t word) const { return kSides * stems_[word]; }
  static bool IsNearby(uint32_t feature) { return feature % kSides == 0; }

 private:
  static constexpr uint32_t kJustAfter = 1;
  static constexpr uint32_t kJustBefore = 2;
  static constexpr uint32_t kSides = 3;

  void AddSide(absl::Span<const Term> terms, const std::vector<bool>& numeric,
               size_t nearest, int step);
  void Add(uint32_t feature, float weight);
  void WeighByUse(const ClusterText& text);

  std::vector<uint32_t> stems_;  // By word.
  size_t stem_count_ = 0;
  std::vector<Entry> entries_;
  std::vector<size_t> starts_ = {0};
};

// The sum of some figures' contexts.
class Profile {
 public:
  explicit Profile(const Contexts& contexts)
      : contexts_(contexts), sums_(contexts.feature_count()) {}

  void Clear();
  void Add(uint32_t figure);
  // Cosines: with the whole, and for a figure that was added, with the others.
  float Likeness(uint32_t figure) const;
  float LikenessToRest(uint32_t figure) const;
  // Its heaviest few words.
  std::vector<uint32_t> MainFeatures(size_t count) const;

 private:
  float Product(uint32_t figure) const;

  const Contexts& contexts_;
  std::vector<float> sums_;
  std::vector<uint32_t> used_;
  double squares_ = 0;
};

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_CONTEXTS_H_
