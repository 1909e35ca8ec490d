// The second step of analysis: from tokens and distances to results.

#include "core/analysis/analyze.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"
#include "core/lm/arpa.h"
#include "core/lm/trigram_model.h"

namespace docdyn {
namespace {

// Runs each stage that is wanted, with a share of the progress by its cost.
absl::Status RunStages(StageContext& context, const ProgressFn& progress) {
  const ClusterSize size = {.documents = context.tokens.size(),
                            .words = context.tokens.token_count()};
  std::vector<std::pair<const Stage*, double>> stages;
  double total = 1e-9;
  for (const Stage* stage : Stages()) {
    if (!stage->RunsWith(context.options)) continue;
    const StageCost cost = stage->CostOf(size, context.options);
    stages.emplace_back(
        stage, cost.seconds + (context.replicates ? 0 : cost.shared_seconds));
    total += stages.back().second;
  }
  double done = 0;
  for (const auto& [stage, seconds] : stages) {
    const double begin = done / total;
    done += seconds;
    RETURN_IF_ERROR(progress(begin));
    RETURN_IF_ERROR(stage->run(context, PartOf(progress, begin, done / total)));
  }
  return progress(1);
}

}  // namespace

absl::StatusOr<ClusterResult> PreparedCluster::Analyze(
    MatrixFn matrix, const ProgressFn& progress,
    StageContext::ReplicateFn replicates) const {
  const auto index_of = [this](int sentences) -> size_t {
    return std::ranges::find(text_sets_, sentences, &TextSet::sentences) -
           text_sets_.begin();
  };
  // Stages in a row often read the same matrix.
  StageContext::Distances last;
  int last_sentences = 0;
  ClusterResult result = known_;
  StageContext context = {
      .options = options_,
      .tokens = text_sets_.front().texts,
      .spellings = spellings_,
      .marked_root = marked_root_,
      .texts = texts_,
      .summary_tokens = [&](int sentences) -> const TokenCorpus& {
        return text_sets_[index_of(sentences)].texts;
      },
      .distances =
          [&](int sentences) -> absl::StatusOr<StageContext::Distances> {
        if (std::exchange(last_sentences, sentences) != sentences) last.reset();
        if (last == nullptr) {
          ASSIGN_OR_RETURN(last, matrix(index_of(sentences)));
        }
        return last;
      },
      .replicates = std::move(replicates),
      .result = result};
  RETURN_IF_ERROR(RunStages(context, progress));
  return result;
}

absl::StatusOr<std::string> PreparedCluster::ModelArpa(
    uint32_t document) const {
  return FormatArpa(TrigramModel(text_sets_.front().texts[document]),
                    spellings_);
}

}  // namespace docdyn
