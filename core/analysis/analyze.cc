// The second step of analysis: from tokens and distances to results.

#include "core/analysis/analyze.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/estimate.h"
#include "core/analysis/method.h"
#include "core/analysis/options.h"
#include "core/analysis/ranking.h"
#include "core/analysis/times.h"
#include "core/analysis/waves.h"
#include "core/base/progress.h"
#include "core/base/status_macros.h"
#include "core/distance/matrix.h"
#include "core/lm/arpa.h"
#include "core/lm/trigram_model.h"
#include "core/ordering/chronology.h"
#include "core/ordering/lineage.h"
#include "core/text/token_corpus.h"
#include "core/tree/fit.h"
#include "core/tree/tree.h"

namespace docdyn {
namespace {

struct Stage {
  double seconds;  // Decides its share of the progress.
  std::function<absl::Status(const ProgressFn&)> run;
};

absl::Status RunStages(const std::vector<Stage>& stages,
                       const ProgressFn& progress) {
  double total = 1e-9;
  for (const Stage& stage : stages) total += stage.seconds;
  double done = 0;
  for (const Stage& stage : stages) {
    const double begin = done / total;
    done += stage.seconds;
    RETURN_IF_ERROR(progress(begin));
    RETURN_IF_ERROR(stage.run(PartOf(progress, begin, done / total)));
  }
  return progress(1);
}

std::vector<uint32_t> LengthsOf(const TokenCorpus& texts) {
  std::vector<uint32_t> lengths(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) lengths[i] = texts[i].size();
  return lengths;
}

// Equal depths that were summed along different paths must tie.
double WithoutRoundingError(double depth) {
  constexpr double kSteps = 1e6;
  return std::round(depth * kSteps) / kSteps;
}

}  // namespace

// One run of the methods.
class PreparedCluster::Analysis {
 public:
  Analysis(const PreparedCluster& cluster, MatrixFn matrix)
      : cluster_(cluster),
        options_(cluster.options_),
        texts_(cluster.text_sets_.front().texts),
        matrix_(matrix),
        result_(cluster.known_),
        root_(result_.root.value_or(0)),
        times_(ComparableTimes(result_.documents)),
        lengths_(LengthsOf(texts_)) {}

  absl::StatusOr<ClusterResult> Run(const ProgressFn& progress) && {
    RETURN_IF_ERROR(RunStages(Plan(), progress));
    AddRanking({kLength}, [&](size_t i) { return lengths_[i]; });
    std::ranges::sort(result_.rankings, {}, &Ranking::method);
    return std::move(result_);
  }

 private:
  using enum Method::Kind;

  std::vector<Stage> Plan() {
    const size_t words = texts_.token_count();
    const double fit_seconds = EstimateFitSeconds(texts_.size(), options_.fit);
    std::vector<Stage> stages;
    if (result_.root) {
      if (std::ranges::any_of(options_.methods, &Method::uses_model)) {
        stages.push_back({kModelSecondsPerWord * static_cast<double>(words),
                          std::bind_front(&Analysis::UseModel, this)});
      }
      stages.push_back({EstimateChronologySeconds(texts_.size(), words),
                        std::bind_front(&Analysis::UseChronology, this)});
    }
    if (Wants({kTree}) || (result_.root && options_.needs_distances())) {
      stages.push_back({Wants({kTree}) ? fit_seconds : 0,
                        std::bind_front(&Analysis::UseFullDistances, this)});
    }
    size_t set = 0;
    for (const Method method : options_.methods) {
      if (method.sentences == 0) continue;
      stages.push_back({fit_seconds, std::bind_front(&Analysis::UseSummaries,
                                                     this, method, ++set)});
    }
    return stages;
  }

  bool Wants(Method method) const {
    return std::ranges::binary_search(options_.methods, method);
  }

  // Does nothing unless the method was chosen and there is a root.
  void AddRanking(Method method, absl::FunctionRef<double(size_t)> score) {
    if (!result_.root || !Wants(method)) return;
    std::vector<double> scores(texts_.size());
    for (size_t i = 0; i < scores.size(); ++i) scores[i] = score(i);
    result_.rankings.push_back(
        RankDocuments(method, std::move(scores), root_, times_, lengths_));
  }

  absl::Status UseModel(const ProgressFn& progress) {
    const TrigramModel model(texts_[root_]);
    std::vector<ModelFit> fits(texts_.size());
    RETURN_IF_ERROR(ParallelForInWaves(
        texts_.size(), [&](size_t i) { return lengths_[i]; }, progress,
        [&](size_t i) {
          fits[i] = model.Evaluate(texts_[i]);
          result_.documents[i].perplexity = fits[i].perplexity;
        }));
    AddRanking({kOov}, [&](size_t i) { return fits[i].OovRate(); });
    AddRanking({k1Gram}, [&](size_t i) { return fits[i].UnigramHitRatio(); });
    AddRanking({k3Gram}, [&](size_t i) { return fits[i].TrigramHitRatio(); });
    return absl::OkStatus();
  }

  absl::Status UseChronology(const ProgressFn& progress) {
    Chronology chronology(texts_, cluster_.words_);
    const double walk_share = Wants({kWalk}) ? 0.5 : 0;
    if (Wants({kWalk})) {
      ASSIGN_OR_RETURN(
          const std::vector<double> scores,
          chronology.WalkScores(root_, PartOf(progress, 0, walk_share)));
      AddRanking({kWalk}, [&](size_t i) { return scores[i]; });
    }
    std::vector<std::optional<absl::Time>> known(texts_.size());
    for (size_t i = 0; i < known.size(); ++i) {
      if (const auto& time = result_.documents[i].metadata.time) {
        known[i] = time->start;
      }
    }
    std::vector<VagueDate> vague = FindVagueDates(result_.documents);
    // A named root comes first anyway, and its date bounds all estimates.
    std::erase_if(vague, [&](const VagueDate& date) {
      return cluster_.root_is_named_ && date.text == root_;
    });
    for (const VagueDate& date : vague) known[date.text].reset();
    ASSIGN_OR_RETURN(
        timeline_, chronology.Timeline(root_, cluster_.root_is_named_, known,
                                       vague, PartOf(progress, walk_share, 1)));
    const std::vector<bool> fragments = FindFragments(texts_, timeline_);
    for (size_t i = 0; i < timeline_.size(); ++i) {
      result_.documents[i].placement = timeline_[i];
      result_.documents[i].fragment = fragments[i];
    }
    return absl::OkStatus();
  }

  absl::Status UseFullDistances(const ProgressFn& progress) {
    ASSIGN_OR_RETURN(const DistanceMatrix distances, matrix_(0));
    AddRanking({kDistance}, [&](size_t i) {
      const double edits = distances.At(root_, i);
      return options_.normalize
                 ? edits / std::max({lengths_[root_], lengths_[i], 1U})
                 : edits;
    });
    if (result_.root) {
      std::vector<std::optional<absl::Time>> times;
      times.reserve(texts_.size());
      for (const DocumentResult& document : result_.documents) {
        const auto& time = document.metadata.time;
        times.push_back(time ? std::optional(time->start) : std::nullopt);
      }
      const auto parents =
          FindParents(texts_, distances, timeline_, times, root_);
      for (size_t i = 0; i < parents.size(); ++i) {
        result_.documents[i].parent = parents[i];
      }
    }
    if (!Wants({kTree})) return absl::OkStatus();
    return AddTree({kTree}, texts_, distances, progress);
  }

  absl::Status UseSummaries(Method method, size_t set,
                            const ProgressFn& progress) {
    ASSIGN_OR_RETURN(const DistanceMatrix distances, matrix_(set));
    return AddTree(method, cluster_.text_sets_[set].texts, distances, progress);
  }

  absl::Status AddTree(Method method, const TokenCorpus& texts,
                       const DistanceMatrix& distances,
                       const ProgressFn& progress) {
    std::vector<uint32_t> divisors;
    if (options_.normalize) divisors = LengthsOf(texts);
    ASSIGN_OR_RETURN(FittedTree fit,
                     FitTree(distances, divisors, options_.fit, progress));
    if (result_.root) {
      fit.tree = Reroot(fit.tree, static_cast<int32_t>(root_));
      const std::vector<double> depths = DocumentDepths(fit.tree);
      AddRanking(method,
                 [&](size_t i) { return WithoutRoundingError(depths[i]); });
    }
    result_.trees.push_back({method, std::move(fit)});
    return absl::OkStatus();
  }

  const PreparedCluster& cluster_;
  const AnalysisOptions& options_;
  const TokenCorpus& texts_;
  MatrixFn matrix_;
  ClusterResult result_;
  const uint32_t root_;  // Meaningful if result_.root is set.
  const std::vector<double> times_;
  const std::vector<uint32_t> lengths_;
  std::vector<Placement> timeline_;
};

absl::StatusOr<ClusterResult> PreparedCluster::Analyze(
    MatrixFn matrix, const ProgressFn& progress) const {
  if (options_.distances_only()) return known_;
  return Analysis(*this, matrix).Run(progress);
}

absl::StatusOr<std::string> PreparedCluster::RootModelArpa() const {
  if (!known_.root) {
    return absl::FailedPreconditionError(
        "no document is dated or marked as the root");
  }
  return FormatArpa(TrigramModel(text_sets_.front().texts[*known_.root]),
                    words_);
}

}  // namespace docdyn
