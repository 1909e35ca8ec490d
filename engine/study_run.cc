#include "engine/study_run.h"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/study_summary.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "core/output/cluster_keys.h"
#include "core/report/findings.h"
#include "core/table/encoding.h"
#include "engine/batch_work.h"
#include "engine/grouping_run.h"
#include "engine/job_plan.h"
#include "engine/job_run.h"
#include "engine/messages.h"
#include "engine/run_state.h"
#include "engine/sharded_cluster.h"

namespace docdyn {
namespace {

// For a document's place in the store's index, and its row.
constexpr uint64_t kUnclusteredBytes = 350;

// Walks a job's clusters in order, writing each as soon as its work is in.
class ClusterWalk {
 public:
  ClusterWalk(JobRun& run, std::shared_ptr<const RunState> state,
              ResultSink& results)
      : run_(run),
        state_(std::move(state)),
        results_(results),
        summary_(state_->options.methods) {}

  absl::StatusOr<StudyOutcome> Run();

 private:
  // A sharded cluster whose tasks have been submitted.
  struct Sharded {
    std::shared_ptr<const ShardedCluster> cluster;  // Null if it has failed.
    std::vector<std::string> keys;                  // Of their outputs.
  };

  Journal& journal() const { return *state_->journal; }
  const ClusterPlan& PlanOf(size_t cluster) const {
    return state_->plan.clusters[cluster];
  }

  absl::Status ShardAhead();
  absl::Status FinishSharded(size_t cluster);
  absl::Status FinishWhole(size_t cluster);
  absl::Status AwaitAll(size_t cluster, absl::Span<const std::string> keys);
  absl::Status Blame(size_t cluster, const absl::Status& status);
  absl::Status Write(size_t cluster, const std::string& key,
                     absl::FunctionRef<std::vector<NamedMatrix>()> matrices);

  JobRun& run_;
  const std::shared_ptr<const RunState> state_;
  ResultSink& results_;
  std::deque<Sharded> ahead_;
  size_t next_to_shard_ = 0;
  ClusterKeys keys_;
  StudySummary summary_;
  Findings findings_;
};

absl::StatusOr<StudyOutcome> ClusterWalk::Run() {
  run_.Submit(BatchTasks(state_));
  for (size_t cluster = 0; cluster < state_->plan.clusters.size(); ++cluster) {
    RETURN_IF_ERROR(ShardAhead());
    RETURN_IF_ERROR(PlanOf(cluster).sharded ? FinishSharded(cluster)
                                            : FinishWhole(cluster));
  }
  RETURN_IF_ERROR(run_.Report("writing results"));
  StudyResult study = summary_.Summarize();
  ASSIGN_OR_RETURN(
      study.unclustered,
      DescribeUnclustered(*state_->documents, state_->found.unclustered));
  RETURN_IF_ERROR(results_.Finish(study));
  return StudyOutcome{.estimate = state_->plan.estimate,
                      .clusters = state_->plan.clusters.size(),
                      .failed_clusters = summary_.failed(),
                      .messages = findings_.Messages(),
                      .summary = state_->options.distances_only()
                                     ? ""
                                     : findings_.Summary(summary_, study)};
}

absl::Status ClusterWalk::ShardAhead() {
  const JobPlan& plan = state_->plan;
  while (ahead_.size() < plan.sharded_at_once &&
         next_to_shard_ < plan.clusters.size()) {
    const size_t index = next_to_shard_++;
    if (!PlanOf(index).sharded) continue;
    Sharded& sharded = ahead_.emplace_back();
    const auto prepare = [&](const ProgressFn& progress) -> absl::Status {
      auto messages = state_->documents->Load(PlanOf(index).documents());
      journal().Close(messages.status());  // The disk's fault, if any.
      RETURN_IF_ERROR(messages.status());
      ASSIGN_OR_RETURN(Cluster documents,
                       FromProto(PlanOf(index).name(), *std::move(messages)));
      ASSIGN_OR_RETURN(PreparedCluster prepared,
                       PreparedCluster::Create(std::move(documents),
                                               state_->options, progress));
      sharded.cluster =
          std::make_shared<ShardedCluster>(state_, index, std::move(prepared));
      std::vector<Work> tasks = sharded.cluster->Tasks();
      for (const Work& task : tasks)
        sharded.keys.insert(sharded.keys.end(), task.outputs.begin(),
                            task.outputs.end());
      run_.Submit(std::move(tasks));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(
        Blame(index, run_.RunCentrally("preparing texts", 0, prepare)));
  }
  return absl::OkStatus();
}

absl::Status ClusterWalk::FinishSharded(size_t cluster) {
  const Sharded sharded = std::move(ahead_.front());
  ahead_.pop_front();
  RETURN_IF_ERROR(AwaitAll(cluster, sharded.keys));
  const std::string key = RunState::FitKey(cluster);
  const auto fit = [&](const ProgressFn& progress) -> absl::Status {
    if (journal().Has(key) || journal().Has(RunState::FailureKey(cluster)))
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const ClusterResult result,
                     sharded.cluster->Analyze(progress));
    journal().Put(key, EncodeTables(result));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Blame(
      cluster, run_.RunCentrally("fitting and ranking",
                                 PlanOf(cluster).cost.other_seconds, fit)));
  return run_.RunCentrally(
      "writing results", 0, [&](const ProgressFn& /*progress*/) {
        return Write(cluster, key, [&] { return sharded.cluster->Matrices(); });
      });
}

absl::Status ClusterWalk::FinishWhole(size_t cluster) {
  RETURN_IF_ERROR(
      AwaitAll(cluster, WholeClusterKeys(state_->options, cluster)));
  RETURN_IF_ERROR(run_.Report("computing"));
  return Write(cluster, RunState::WholeKey(cluster),
               [&] { return WholeClusterMatrices(*state_, cluster); });
}

// Waits until the journal has every key, or else the cluster's failure.
absl::Status ClusterWalk::AwaitAll(size_t cluster,
                                   absl::Span<const std::string> keys) {
  for (const std::string& key : keys) {
    RETURN_IF_ERROR(run_.Await({key, RunState::FailureKey(cluster)}));
  }
  return absl::OkStatus();
}

// Records an error as the cluster's. One of the whole run, such as a stop, has
// closed the journal, and is returned instead.
absl::Status ClusterWalk::Blame(size_t cluster, const absl::Status& status) {
  if (!status.ok()) state_->FailCluster(cluster, status);
  return journal().status();
}

absl::Status ClusterWalk::Write(
    size_t cluster, const std::string& key,
    absl::FunctionRef<std::vector<NamedMatrix>()> matrices) {
  const std::string failure = RunState::FailureKey(cluster);
  ASSIGN_OR_RETURN(std::string encoded,
                   journal().Get(journal().Has(failure) ? failure : key));
  ASSIGN_OR_RETURN(
      ClusterResult result,
      DecodeTables(std::exchange(encoded, {}), state_->options.methods));
  result.key = keys_.Next(result.name);
  result.label = PlanOf(cluster).entry->second.label;
  const OriginalFn original = [&](const DocumentResult& document) {
    StopIfRequested();
    return state_->documents->ReadOriginal(
        PlanOf(cluster).documents().at(document.input_index));
  };
  RETURN_IF_ERROR(results_.Add(
      result, result.failed() ? std::vector<NamedMatrix>() : matrices(),
      original));
  summary_.Add(result);
  findings_.Add(result);
  run_.CountFinishedCluster();
  return absl::OkStatus();
}

absl::StatusOr<StudyOutcome> AnalyzeClusters(
    Engine& engine, const StudySpec& spec, Grouping found,
    const std::shared_ptr<Journal>& journal) {
  // The choice depends on the workers, but a finished cluster keeps its own.
  const auto must_shard = [&](size_t cluster) -> std::optional<bool> {
    if (journal->Has(RunState::WholeKey(cluster))) return false;
    return journal->Has(RunState::FitKey(cluster)) ? std::optional(true)
                                                   : std::nullopt;
  };
  const auto state = std::make_shared<RunState>(
      spec.documents, spec.options, JobPlan(), journal, std::move(found));
  const DocumentStore::Clusters& clusters = spec.options.find_clusters
                                                ? state->found.clusters
                                                : spec.documents->clusters();
  absl::StatusOr<JobPlan> planned =
      JobPlan::Make(clusters, spec.options, engine, must_shard);
  if (!planned.ok() && spec.options.find_clusters) {
    // These clusters were never admitted, and waiting will not make them fit.
    return absl::FailedPreconditionError(planned.status().message());
  }
  ASSIGN_OR_RETURN(state->plan, std::move(planned));
  const JobPlan& plan = state->plan;
  if (engine.local) {
    RETURN_IF_ERROR(
        engine.disk
            .Request(spec.journal.parent_path(), {plan.estimate.disk_bytes})
            .status());
  }
  const uint64_t central_bytes =
      plan.central_bytes + kUnclusteredBytes * state->found.unclustered.size();
  ASSIGN_OR_RETURN(
      const std::unique_ptr<JobRun> run,
      JobRun::Start(engine, spec, journal,
                    {plan.seconds(), central_bytes, plan.small()}));
  run->on_small_workers = [&](uint64_t worker_bytes) {
    if (worker_bytes >= plan.worker_bytes) return absl::OkStatus();
    return absl::ResourceExhaustedError(
        "the work must be divided for smaller workers");
  };

  const auto& fields = spec.documents->extra_fields();
  ASSIGN_OR_RETURN(
      const std::unique_ptr<ResultSink> results,
      spec.open_results({.options = spec.options,
                         .input_digest = spec.documents->digest(),
                         .cluster_count = clusters.size(),
                         .document_count = spec.documents->size(),
                         .extra_fields = {fields.begin(), fields.end()}}));
  return ClusterWalk(*run, state, *results).Run();
}

// The same, for a step that takes the progress from `begin` to `end`.
StudySpec PartOfStudy(const StudySpec& spec, double begin, double end) {
  StudySpec part = spec;
  part.report = [&spec, begin, end](StudyProgress progress) {
    progress.fraction = std::lerp(begin, end, progress.fraction);
    spec.report(progress);
  };
  return part;
}

absl::StatusOr<StudyOutcome> RunSteps(Engine& engine, const StudySpec& spec,
                                      const std::shared_ptr<Journal>& journal) {
  if (!spec.options.find_clusters)
    return AnalyzeClusters(engine, spec, {}, journal);
  constexpr double kGroupingShare = 0.3;
  ASSIGN_OR_RETURN(const StudyEstimate estimate,
                   AdmitStudy(engine, *spec.documents, spec.options));
  ASSIGN_OR_RETURN(
      Grouping found,
      RunGrouping(engine, PartOfStudy(spec, 0, kGroupingShare), journal));
  ASSIGN_OR_RETURN(StudyOutcome outcome,
                   AnalyzeClusters(engine, PartOfStudy(spec, kGroupingShare, 1),
                                   std::move(found), journal));
  outcome.estimate = estimate;
  return outcome;
}

}  // namespace

absl::StatusOr<StudyEstimate> AdmitStudy(const Engine& engine,
                                         const DocumentStore& documents,
                                         const AnalysisOptions& options) {
  if (options.find_clusters) return AdmitGrouping(engine, documents, options);
  ASSIGN_OR_RETURN(const JobPlan plan,
                   JobPlan::Make(documents.clusters(), options, engine));
  return plan.estimate;
}

absl::StatusOr<StudyOutcome> RunStudy(Engine& engine, const StudySpec& spec) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Journal> journal,
                   Journal::Open(spec.journal, AlgorithmVersion(), spec.stop));
  // Tasks that outlive the run must leave the file to the next one.
  const absl::Cleanup close = [&] { journal->Close(absl::CancelledError()); };
  StudyOutcome outcome;
  RETURN_IF_ERROR(RunStoppably(spec.stop, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(outcome, RunSteps(engine, spec, journal));
    return absl::OkStatus();
  }));
  return outcome;
}

}  // namespace docdyn
