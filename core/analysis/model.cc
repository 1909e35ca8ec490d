// The methods that fit each text to the root's trigram model.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/stage.h"
#include "core/analysis/waves.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/lm/trigram_model.h"

namespace docdyn {
namespace {

// The more of the root's trigrams a text keeps, the earlier it is.
constexpr std::array<MethodKind, 3> kModelMethods = {{
    {.name = "oov", .place = 20},
    {.name = "1gram", .place = 30},
    {.name = "3gram", .place = 40, .downwards = true},
}};
constexpr std::array kModelScores = {
    &ModelFit::OovRate, &ModelFit::UnigramHitRatio, &ModelFit::TrigramHitRatio};

StageCost ModelCost(const ClusterSize& size,
                    const AnalysisOptions& /*options*/) {
  return {.seconds = 10e-9 * size.typical_words(),
          .working_bytes = 200 * size.most_words_in_a_text()};
}

absl::Status FitRootModel(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  if (!result.root) return absl::OkStatus();
  const DocumentResult& root = result.documents[*result.root];
  if (root.words < TrigramModel::kFewestWords) {
    result.notes.push_back({absl::StrCat(
        "the root ", Quoted(root.id),
        " has fewer than three words, so its model has no trigrams")});
  }
  const TrigramModel model(cluster.tokens[*result.root]);
  std::vector<ModelFit> fits(result.size());
  RETURN_IF_ERROR(ParallelForInWaves(
      result.size(), [&](size_t i) { return result.documents[i].words; },
      progress,
      [&](size_t i) {
        fits[i] = model.Evaluate(cluster.tokens[i]);
        result.documents[i].perplexity = fits[i].perplexity;
      }));
  for (size_t kind = 0; kind < kModelMethods.size(); ++kind) {
    for (const uint32_t method : cluster.Chosen(kModelMethods[kind])) {
      cluster.Score(method, [&](size_t i) {
        return std::invoke(kModelScores[kind], fits[i]);
      });
    }
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kModelStage = {
    .methods = kModelMethods, .cost = ModelCost, .run = FitRootModel};

}  // namespace docdyn
