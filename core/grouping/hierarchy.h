#ifndef DOCDYN_CORE_GROUPING_HIERARCHY_H_
#define DOCDYN_CORE_GROUPING_HIERARCHY_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/grouping/corpus_sketch.h"
#include "core/grouping/links.h"

namespace docdyn {

// One group of texts joins another, which is no smaller. A group is known by
// one of its texts, and the union by that of the larger group.
struct GroupMerge {
  uint32_t larger;
  uint32_t smaller;
  float similarity;  // Never more than that of an earlier merge.
  // How much of the union's mean cosine comes from terms that few texts outside
  // it have. A story has its names; texts on one template have nothing.
  float own_cosine;
  KeyTerms terms;  // Of the union.
};

struct Hierarchy {
  std::vector<GroupMerge> merges;
  std::vector<float> closeness;  // By text: the cosine to its closest other.
};

// Joins the most similar linked groups, again and again, until none are as
// similar as `least`. Uses up the corpus's sketches.
absl::StatusOr<Hierarchy> MergeGroups(CorpusSketch& corpus,
                                      std::vector<TextLink> links, float least,
                                      const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_HIERARCHY_H_
