#include "coordinator/batch_work.h"

#include <optional>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "rpc/input_messages.h"
#include "rpc/result_messages.h"

namespace docdyn {
namespace {

class BatchWork : public Work {
 public:
  BatchWork(std::shared_ptr<RunState> state, std::vector<size_t> clusters)
      : state_(std::move(state)), clusters_(std::move(clusters)) {}

  Scheduler::TaskTraits traits() const override {
    // Several clusters are soon parted, to find the one at fault.
    Scheduler::TaskTraits traits = {
        .max_losses = clusters_.size() > 1 ? 2 : kMaxTaskLosses};
    for (const size_t cluster : clusters_) {
      traits.seconds += PlanOf(cluster).seconds();
    }
    return traits;
  }

  std::optional<Assignment> Describe() const override {
    Assignment assignment;
    wire::Task::Batch& batch = *assignment.task.mutable_batch();
    *batch.mutable_options() = ToProto(state_->options);
    for (const size_t cluster : clusters_) {
      auto documents = state_->documents->Load(PlanOf(cluster).name);
      if (!documents.ok()) {
        state_->journal->Close(documents.status());
        return std::nullopt;
      }
      wire::Task::Cluster& added = *batch.add_clusters();
      added.set_name(PlanOf(cluster).name);
      *added.mutable_documents() = *std::move(documents);
    }
    return assignment;
  }

  absl::Status Commit(const wire::TaskResult& result) const override {
    if (std::cmp_not_equal(result.parts_size(), clusters_.size())) {
      return absl::DataLossError("a result has the wrong number of clusters");
    }
    for (size_t part = 0; part < clusters_.size(); ++part) {
      RETURN_IF_ERROR(Check(result.parts(part), PlanOf(clusters_[part])));
    }
    for (size_t part = 0; part < clusters_.size(); ++part) {
      if (state_->journal->Put(RunState::AnalysisKey(clusters_[part]),
                               result.parts(part))) {
        state_->done_seconds += PlanOf(clusters_[part]).seconds();
      }
    }
    return absl::OkStatus();
  }

  List GiveUp(const absl::Status& last_loss) const override {
    if (clusters_.size() == 1) {
      state_->AbandonCluster(clusters_.front(), last_loss);
      return {};
    }
    List singles;
    for (const size_t cluster : clusters_) {
      singles.push_back(
          std::make_shared<BatchWork>(state_, std::vector{cluster}));
    }
    return singles;
  }

 private:
  static absl::Status Check(absl::string_view part, const ClusterPlan& plan) {
    ASSIGN_OR_RETURN(const Analysis analysis, DecodeAnalysis(part));
    const ClusterResult& result = analysis.result;
    if (result.name != plan.name ||
        result.documents.size() != (result.status.ok() ? plan.documents : 0)) {
      return absl::DataLossError("a result is of another cluster");
    }
    return absl::OkStatus();
  }

  const ClusterPlan& PlanOf(size_t cluster) const {
    return state_->plan.clusters[cluster];
  }

  const std::shared_ptr<RunState> state_;
  const std::vector<size_t> clusters_;
};

}  // namespace

Work::List RemainingBatches(const std::shared_ptr<RunState>& state) {
  Work::List tasks;
  for (const std::vector<size_t>& batch : state->plan.batches) {
    std::vector<size_t> remaining;
    for (const size_t cluster : batch) {
      if (state->journal->Has(RunState::AnalysisKey(cluster))) {
        state->done_seconds += state->plan.clusters[cluster].seconds();
      } else {
        remaining.push_back(cluster);
      }
    }
    if (remaining.empty()) continue;
    tasks.push_back(std::make_shared<BatchWork>(state, std::move(remaining)));
  }
  return tasks;
}

}  // namespace docdyn
