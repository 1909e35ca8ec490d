#include "core/ordering/affinity.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/status_macros.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

constexpr float kFaintSimilarity = 0.01;
constexpr float kLeastNoise = 0.01;

// What one nat of closeness in figures is worth, in units of the words' noise.
constexpr float kFigureWeight = 0.35;

// A text that resembles all others is not thereby near each of them, but texts
// at the ends of an order do resemble fewer. So only this share of a text's
// general likeness is taken out.
constexpr double kGeneralLikenessRemoved = 0.35;

// Adds the products of one feature's weights to the lower triangle. `dense` is
// all zeros, before and after.
void AddFeature(absl::Span<const Weighted> holders, std::vector<float>& dense,
                Square& similarity) {
  const size_t first = holders.front().index;
  // Where many hold it, whole rows are faster, since they are vectorized.
  if (4 * holders.size() < holders.back().index - first) {
    for (size_t i = 1; i < holders.size(); ++i) {
      float* row = similarity[holders[i].index];
      const float weight = holders[i].weight;
      for (const Weighted other : holders.first(i)) {
        row[other.index] += weight * other.weight;
      }
    }
    return;
  }
  for (const auto [text, weight] : holders) {
    float* row = similarity[text];
    for (size_t other = first; other < text; ++other) {
      row[other] += weight * dense[other];
    }
    dense[text] = weight;
  }
  for (const Weighted holder : holders) dense[holder.index] = 0;
}

// Takes out the mean, and `share` of how far each text's row lies above that.
void Centre(double share, Square& table) {
  const size_t size = table.size();
  if (size < 3) {
    table = Square(size);
    return;
  }
  std::vector<double> sums(size);
  for (size_t a = 0; a < size; ++a) {
    sums[a] = std::accumulate(table[a], table[a] + size, 0.0);
  }
  const double mean_sum = std::accumulate(sums.begin(), sums.end(), 0.0) / size;
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < size; ++b) {
      if (a == b) continue;
      const double excess = (sums[a] + sums[b] - 2 * mean_sum) / (size - 2);
      table[a][b] -= mean_sum / (size - 1) + share * excess;
    }
  }
}

}  // namespace

absl::StatusOr<Square> Similarities(size_t size, const SparseRows& features,
                                    const ProgressFn& progress) {
  constexpr size_t kFeaturesPerReport = 512;
  Square similarity(size);
  std::vector<float> dense(size);
  for (size_t feature = 0; feature < features.size(); ++feature) {
    if (feature % kFeaturesPerReport == 0) {
      RETURN_IF_ERROR(progress(1.0 * feature / features.size()));
    }
    AddFeature(features[feature], dense, similarity);
  }
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) similarity[b][a] = similarity[a][b];
  }
  return similarity;
}

float LogSimilarity(float similarity) {
  return std::log(kFaintSimilarity + similarity);
}

float Noise(const Square& affinity) {
  const size_t size = affinity.size();
  if (size < 3) return kLeastNoise;
  double squares = 0;
  for (size_t text = 0; text < size; ++text) {
    const float* row = affinity[text];
    size_t nearest = text == 0 ? 1 : 0;
    for (size_t other = 0; other < size; ++other) {
      if (other != text && row[other] > row[nearest]) nearest = other;
    }
    for (size_t third = 0; third < size; ++third) {
      if (third == text || third == nearest) continue;
      const double difference = row[third] - affinity[nearest][third];
      squares += difference * difference;
    }
  }
  return kLeastNoise + std::sqrt(squares / (size * (size - 2)));
}

Square Affinities(const Square& similarity, Square figures) {
  const size_t size = similarity.size();
  Square words(size);
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) {
      words[a][b] = words[b][a] = LogSimilarity(similarity[a][b]);
    }
  }
  Centre(kGeneralLikenessRemoved, words);
  Rescale({words[0], size * size});
  Centre(1, figures);
  // Figures count for more where the words say less.
  const float weight = kFigureWeight * Noise(words);
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < size; ++b) words[a][b] += weight * figures[a][b];
  }
  Rescale({words[0], size * size});
  return words;
}

}  // namespace docdyn
