#ifndef DOCDYN_CORE_LINEAGE_LINK_MODEL_H_
#define DOCDYN_CORE_LINEAGE_LINK_MODEL_H_

// Three questions decide a link. Each has a few features, which links.cc
// defines, and is answered by their weighted sum, as log odds.

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace docdyn::lineage {

// Which of a text's sources is the likeliest?
using ChoiceFeatures = std::array<double, 6>;
// Is that one akin to the text, or only on the same template?
using KinshipFeatures = std::array<double, 7>;
// If it is akin, is it the text's nearest ancestor among those at hand?
using DescentFeatures = std::array<double, 9>;

struct LinkModel {
  ChoiceFeatures choice = {};
  KinshipFeatures kinship = {};
  DescentFeatures descent = {};
  // The probability that a text descends from an earlier, equal one.
  double copy_confidence = 0;
};

// What was weighed for one text, from which a LinkModel can be fitted.
struct LinkEvidence {
  std::vector<std::pair<uint32_t, ChoiceFeatures>> sources;
  uint32_t chosen = 0;
  KinshipFeatures kinship = {};
  DescentFeatures descent = {};
};

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_LINK_MODEL_H_
