#ifndef DOCDYN_CORE_GROUPING_CLUSTERS_H_
#define DOCDYN_CORE_GROUPING_CLUSTERS_H_

// Finding the clusters of a corpus takes these steps. Those marked * are pure
// functions of flat data, which may run anywhere and in any order.
//
//   CountTerms *   a chunk of texts   -> their terms            terms.h
//   SketchCorpus   all the chunks     -> a sketch of each text  corpus_sketch.h
//   TextIndex      the sketches       -> its shards             links.h
//   FindLinks *    a shard            -> pairs worth comparing  links.h
//   ChooseClusters sketches and links -> clusters
//   SpellLabels *  a text of each     -> their labels           terms.h

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/grouping/corpus_sketch.h"
#include "core/grouping/links.h"
#include "core/grouping/terms.h"

namespace docdyn {

// INVALID_ARGUMENT unless it is from 0.1 to 10.
absl::Status CheckGranularity(double granularity);

struct FoundCluster {
  // Unique in its part. It is made from the words of the earliest text, so it
  // lasts while later documents are added.
  std::string name;
  uint32_t part = 0;
  std::vector<uint32_t> documents;  // Ascending; two or more.
  // For its label: a document at its core, and its heaviest terms.
  uint32_t typical_document = 0;
  std::vector<TermHash> terms;
};

// `links` are those of all the texts, in order. A `granularity` above 1 gives
// finer clusters, and one below 1 coarser. A document that belongs with no
// other is in none.
absl::StatusOr<std::vector<FoundCluster>> ChooseClusters(
    CorpusSketch corpus, std::vector<TextLink> links, double granularity,
    const ProgressFn& progress);

// All the steps but the last, for texts that are few enough to be one chunk.
absl::StatusOr<std::vector<FoundCluster>> FindClusters(
    absl::Span<const absl::string_view> texts,
    absl::Span<const DocumentSetting> settings, Tokenizer tokenizer,
    double granularity);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_CLUSTERS_H_
