#ifndef DOCDYN_CORE_TREE_WORK_METER_H_
#define DOCDYN_CORE_TREE_WORK_METER_H_

#include <atomic>
#include <cstdint>
#include <mutex>

#include "absl/status/status.h"
#include "core/base/progress.h"

namespace docdyn::fit {

// Turns work done on any thread into calls of a progress function, and its
// error into a signal to stop. Work is counted in matrix entries read. Once
// stopped, loops end early and their results are to be thrown away.
class WorkMeter {
 public:
  // `progress` must outlive the meter.
  explicit WorkMeter(const ProgressFn& progress)
      : progress_(progress), status_(progress(0)), stopped_(!status_.ok()) {}

  // Until this is called, the share done is given as zero.
  void Expect(double work) { expected_ = work; }

  // Returns whether to go on.
  bool Add(uint64_t work);

  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  // Only for the thread that started the work, between its parallel steps.
  const absl::Status& status() const { return status_; }

 private:
  const ProgressFn& progress_;
  double expected_ = 0;
  std::atomic<uint64_t> done_ = 0;
  std::mutex reporting_;
  absl::Status status_;
  std::atomic<bool> stopped_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_WORK_METER_H_
