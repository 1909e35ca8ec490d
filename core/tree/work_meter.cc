#include "core/tree/work_meter.h"

namespace docdyn::fit {

bool WorkMeter::Add(uint64_t work) {
  // Some milliseconds' worth.
  constexpr uint64_t kInterval = uint64_t{1} << 24;
  const uint64_t before = done_.fetch_add(work, std::memory_order_relaxed);
  if ((before + work) / kInterval == before / kInterval) return !stopped();

  const std::lock_guard lock(reporting_);
  if (stopped()) return false;
  // A search may run past its estimate, so the last stretch is never used up.
  constexpr double kSteady = 0.8;
  double share = expected_ > 0 ? done_ / expected_ : 0;
  if (share > kSteady) {
    share = 1 - (1 - kSteady) * (1 - kSteady) / (share + 1 - 2 * kSteady);
  }
  status_ = progress_(share);
  stopped_ = !status_.ok();
  return status_.ok();
}

}  // namespace docdyn::fit
