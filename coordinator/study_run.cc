#include "coordinator/study_run.h"

#include <algorithm>
#include <deque>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "coordinator/batch_work.h"
#include "coordinator/run_state.h"
#include "coordinator/sharded_cluster.h"
#include "core/base/message.h"
#include "core/base/parallel.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/report/study_writer.h"

namespace docdyn {
namespace {

constexpr absl::Duration kReportInterval = absl::Milliseconds(100);
constexpr absl::Duration kSyncInterval = absl::Seconds(1);
// Of each kind: errors, and notes. The result files hold them all.
constexpr size_t kMaxMessages = 10;

// Walks a job's clusters in order, writing each as soon as its work is in.
class StudyRun {
 public:
  StudyRun(Engine& engine, const StudySpec& spec,
           std::shared_ptr<RunState> state)
      : engine_(engine),
        spec_(spec),
        state_(std::move(state)),
        queue_(engine.dispatcher) {}
  StudyRun(const StudyRun&) = delete;
  StudyRun& operator=(const StudyRun&) = delete;
  ~StudyRun() { journal().Close(absl::CancelledError()); }

  absl::StatusOr<v1::Job> Run();

 private:
  Journal& journal() const { return *state_->journal; }
  const ClusterPlan& PlanOf(size_t cluster) const {
    return state_->plan.clusters[cluster];
  }

  absl::Status ShardAhead();
  absl::Status Shard(size_t cluster);
  absl::Status Fit(size_t cluster, const ShardedCluster& sharded);
  absl::Status Write(size_t cluster, const ShardedCluster* sharded);
  void NoteOutcome(const ClusterResult& result);
  absl::StatusOr<Cluster> Load(size_t cluster) const;
  absl::Status Await(absl::Span<const std::string> any_key);
  absl::Status RunCentrally(size_t cluster, uint64_t memory_bytes,
                            absl::FunctionRef<absl::Status()> step);
  absl::Status Report(absl::string_view stage, double partial_seconds = 0);

  Engine& engine_;
  const StudySpec& spec_;
  const std::shared_ptr<RunState> state_;
  Dispatcher::Queue queue_;
  std::unique_ptr<StudyWriter> writer_;
  // The sharded clusters that come next; null for one that has failed.
  std::deque<std::shared_ptr<const ShardedCluster>> ahead_;
  size_t next_to_shard_ = 0;
  absl::Time next_sync_ = absl::Now() + kSyncInterval;
  v1::Job outcome_;
  std::vector<std::string> notes_;
};

absl::StatusOr<v1::Job> StudyRun::Run() {
  const std::stop_callback close_on_stop(
      spec_.stop, [this] { journal().Close(absl::CancelledError()); });
  const DocumentStore& documents = *state_->documents;
  queue_.Add(RemainingBatches(state_));
  RETURN_IF_ERROR(RemoveAll(spec_.results));
  RETURN_IF_ERROR(MakeFolder(spec_.results));
  const StudyInfo info = {.options = state_->options,
                          .input_digest = documents.digest(),
                          .cluster_count = documents.clusters().size(),
                          .document_count = documents.size(),
                          .extra_fields = {documents.extra_fields().begin(),
                                           documents.extra_fields().end()}};
  ASSIGN_OR_RETURN(writer_, StudyWriter::Create(spec_.results, info));

  for (size_t cluster = 0; cluster < info.cluster_count; ++cluster) {
    RETURN_IF_ERROR(ShardAhead());
    std::shared_ptr<const ShardedCluster> sharded;
    if (PlanOf(cluster).sharded) {
      sharded = std::move(ahead_.front());
      ahead_.pop_front();
    }
    if (sharded != nullptr) RETURN_IF_ERROR(Fit(cluster, *sharded));
    RETURN_IF_ERROR(Await({RunState::AnalysisKey(cluster)}));
    RETURN_IF_ERROR(Write(cluster, sharded.get()));
  }

  ASSIGN_OR_RETURN(*outcome_.mutable_summary(), writer_->Finish());
  RETURN_IF_ERROR(SyncAll(spec_.results));
  outcome_.mutable_messages()->Add(notes_.begin(), notes_.end());
  outcome_.set_state(v1::Job::STATE_SUCCEEDED);
  outcome_.mutable_progress()->set_fraction(1);
  outcome_.mutable_progress()->set_stage("done");
  return std::move(outcome_);
}

// Keeps two clusters' tiles queued, so that workers compute the second's while
// the first is fitted, and memory holds the tokens of no more.
absl::Status StudyRun::ShardAhead() {
  for (; ahead_.size() < 2 && next_to_shard_ < state_->plan.clusters.size();
       ++next_to_shard_) {
    if (PlanOf(next_to_shard_).sharded) RETURN_IF_ERROR(Shard(next_to_shard_));
  }
  return absl::OkStatus();
}

absl::Status StudyRun::Shard(size_t cluster) {
  const uint64_t memory_bytes = PlanOf(cluster).cost.preparation_bytes;
  std::shared_ptr<const ShardedCluster>& sharded = ahead_.emplace_back();
  return RunCentrally(cluster, memory_bytes, [&]() -> absl::Status {
    const ProgressFn progress = [this](double /*fraction*/) {
      return Report("preparing texts");
    };
    RETURN_IF_ERROR(progress(0));
    ASSIGN_OR_RETURN(Cluster documents, Load(cluster));
    ASSIGN_OR_RETURN(PreparedCluster prepared,
                     PreparedCluster::Create(std::move(documents),
                                             state_->options, progress));
    sharded =
        std::make_shared<ShardedCluster>(state_, cluster, std::move(prepared));
    queue_.Add(sharded->RemainingTiles());
    return absl::OkStatus();
  });
}

absl::Status StudyRun::Fit(size_t cluster, const ShardedCluster& sharded) {
  const std::string key = RunState::AnalysisKey(cluster);
  for (const std::string& tile : sharded.TileKeys()) {
    RETURN_IF_ERROR(Await({tile, key}));
  }
  const ClusterCost& cost = PlanOf(cluster).cost;
  const absl::Cleanup count_as_done = [&] {
    state_->done_seconds += cost.other_seconds;
  };
  // It was fitted before a restart, or a tile was given up.
  if (journal().Has(key)) return absl::OkStatus();
  return RunCentrally(cluster, cost.memory_bytes, [&]() -> absl::Status {
    const ProgressFn progress = [&](double fraction) {
      return Report("fitting and ranking", fraction * cost.other_seconds);
    };
    ASSIGN_OR_RETURN(ClusterResult result, sharded.Analyze(progress));
    journal().Put(key, EncodeAnalysis({.result = std::move(result)}));
    return absl::OkStatus();
  });
}

absl::Status StudyRun::Write(size_t cluster, const ShardedCluster* sharded) {
  RETURN_IF_ERROR(Report("computing"));
  ASSIGN_OR_RETURN(const std::string encoded,
                   journal().Get(RunState::AnalysisKey(cluster)));
  ASSIGN_OR_RETURN(const Analysis analysis, DecodeAnalysis(encoded));
  std::vector<NamedMatrix> matrices;
  matrices.reserve(analysis.matrices.size());
  for (const Analysis::Matrix& matrix : analysis.matrices) {
    matrices.push_back({matrix.name, MatrixStream::Of(matrix.distances)});
  }
  if (PlanOf(cluster).sharded && analysis.result.status.ok()) {
    // It was fitted before a restart, so only memory can have failed it since.
    if (sharded == nullptr) return OutOfMemory();
    matrices = sharded->Matrices([this] { return Report("writing results"); });
  }
  absl::Status status;
  WithThreads(sharded != nullptr ? engine_.threads : 1, [&] {
    status =
        writer_->Add(analysis.result, matrices, [&] { return Load(cluster); });
  });
  NoteOutcome(analysis.result);
  return status;
}

void StudyRun::NoteOutcome(const ClusterResult& result) {
  v1::Progress& progress = *outcome_.mutable_progress();
  progress.set_finished_cluster_count(progress.finished_cluster_count() + 1);
  if (!result.status.ok()) {
    outcome_.set_failed_cluster_count(outcome_.failed_cluster_count() + 1);
    if (outcome_.failed_cluster_count() <= kMaxMessages) {
      outcome_.add_messages(absl::StrCat("cluster ", Quoted(result.name),
                                         " failed: ", result.status.message()));
    }
  }
  for (const std::string& note : result.notes) {
    if (notes_.size() == kMaxMessages) break;
    notes_.push_back(absl::StrCat("cluster ", Quoted(result.name), ": ", note));
  }
}

absl::StatusOr<Cluster> StudyRun::Load(size_t cluster) const {
  const std::string& name = PlanOf(cluster).name;
  auto documents = state_->documents->Load(name);
  if (documents.ok()) return FromProto(name, *std::move(documents));
  journal().Close(documents.status());
  return documents.status();
}

absl::Status StudyRun::Await(absl::Span<const std::string> any_key) {
  absl::Duration patience = absl::ZeroDuration();
  while (!journal().AwaitAny(any_key, patience)) {
    const bool unattended = engine_.dispatcher.counts().workers == 0;
    RETURN_IF_ERROR(Report(unattended ? "waiting for workers" : "computing"));
    patience =
        spec_.help && spec_.help() ? absl::ZeroDuration() : kReportInterval;
  }
  return absl::OkStatus();
}

// Runs `step` on the engine's threads once there is memory for it. Its error is
// the cluster's, unless the whole run has been stopped, which closes the
// journal.
absl::Status StudyRun::RunCentrally(size_t cluster, uint64_t memory_bytes,
                                    absl::FunctionRef<absl::Status()> step) {
  while (!engine_.memory.Reserve(memory_bytes, kReportInterval)) {
    RETURN_IF_ERROR(Report("waiting for memory"));
  }
  const absl::Cleanup release = [&] { engine_.memory.Release(memory_bytes); };
  absl::Status status;
  try {
    WithThreads(engine_.threads, [&] { status = step(); });
  } catch (const std::bad_alloc&) {
    status = OutOfMemory();
  }
  if (!status.ok()) state_->FailCluster(cluster, status);
  return journal().status();
}

// Returns an error if the run has been stopped, or its disk has failed.
absl::Status StudyRun::Report(absl::string_view stage, double partial_seconds) {
  v1::Progress& progress = *outcome_.mutable_progress();
  progress.set_stage(std::string(stage));
  if (const double total = state_->plan.seconds; total > 0) {
    progress.set_fraction(
        std::min(1.0, (state_->done_seconds + partial_seconds) / total));
  }
  spec_.report(progress);
  if (spec_.durable && absl::Now() >= next_sync_) {
    if (const absl::Status status = journal().Sync(); !status.ok()) {
      journal().Close(status);
    }
    next_sync_ = absl::Now() + kSyncInterval;
  }
  return journal().status();
}

}  // namespace

absl::StatusOr<v1::Job> RunStudy(Engine& engine, const StudySpec& spec) {
  JobPlan plan = JobPlan::Make(*spec.documents, spec.options, engine.threads);
  // The limit may have been lowered since the job was accepted.
  RETURN_IF_ERROR(AdmitJob(plan, engine.memory.total()).status());
  ASSIGN_OR_RETURN(std::unique_ptr<Journal> journal,
                   Journal::Open(spec.journal, AlgorithmVersion(), spec.stop));
  auto state = std::make_shared<RunState>(spec.documents, spec.options,
                                          std::move(plan), std::move(journal));
  try {
    return StudyRun(engine, spec, std::move(state)).Run();
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }
}

}  // namespace docdyn
