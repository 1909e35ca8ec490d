#ifndef DOCDYN_RPC_JOB_MESSAGES_H_
#define DOCDYN_RPC_JOB_MESSAGES_H_

// What the engine says of a study, as the API's messages.

#include "absl/time/time.h"
#include "docdyn/v1/job.pb.h"
#include "engine/engine.h"
#include "rpc/time.h"

namespace docdyn {

inline v1::Estimate ToProto(const StudyEstimate& estimate) {
  v1::Estimate message;
  *message.mutable_worker_time() =
      ToProto(absl::Seconds(estimate.worker_seconds));
  *message.mutable_coordinator_time() =
      ToProto(absl::Seconds(estimate.central_seconds));
  message.set_memory_bytes(estimate.memory_bytes);
  message.set_disk_bytes(estimate.disk_bytes);
  return message;
}

inline v1::Progress ToProto(const StudyProgress& progress) {
  v1::Progress message;
  message.set_fraction(progress.fraction);
  message.set_stage(progress.stage);
  message.set_finished_cluster_count(progress.finished_clusters);
  return message;
}

// Those fields of a job that say how it succeeded.
inline v1::Job ToProto(const StudyOutcome& outcome) {
  v1::Job job;
  job.set_state(v1::Job::STATE_SUCCEEDED);
  *job.mutable_estimate() = ToProto(outcome.estimate);
  *job.mutable_progress() = ToProto(StudyProgress{1, "done", outcome.clusters});
  job.set_cluster_count(outcome.clusters);
  job.set_failed_cluster_count(outcome.failed_clusters);
  job.mutable_messages()->Add(outcome.messages.begin(), outcome.messages.end());
  job.set_summary(outcome.summary);
  return job;
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_JOB_MESSAGES_H_
