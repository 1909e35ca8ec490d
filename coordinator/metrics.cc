#include "coordinator/metrics.h"

#include <stdexcept>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "prometheus/collectable.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/gauge.h"
#include "prometheus/registry.h"
#include "rpc/job_state.h"

namespace docdyn {
namespace {

// Reads the counts when it is scraped, so nothing else knows of Prometheus.
class Collector : public prometheus::Collectable {
 public:
  explicit Collector(const Server& server) : server_(server) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    prometheus::Registry registry;
    const auto gauge = [&](const char* name, const char* help) -> auto& {
      return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
    };
    const auto count = [&](const char* name, const char* help, double total) {
      prometheus::BuildCounter()
          .Name(name)
          .Help(help)
          .Register(registry)
          .Add({})
          .Increment(total);
    };

    auto& jobs = gauge("docdyn_jobs", "Jobs, by state.");
    auto by_state = server_.jobs().CountByState();
    for (int number = v1::Job::STATE_UPLOADING; number <= v1::Job::State_MAX;
         ++number) {
      const auto state = static_cast<v1::Job::State>(number);
      jobs.Add({{"state", StateName(state)}}).Set(by_state[state]);
    }

    const Dispatcher::Counts now = server_.dispatcher().counts();
    auto& tasks = gauge("docdyn_tasks", "Unfinished tasks, by state.");
    tasks.Add({{"state", "pending"}}).Set(now.pending_tasks);
    tasks.Add({{"state", "leased"}}).Set(now.leased_tasks);
    gauge("docdyn_workers", "Connected workers.").Add({}).Set(now.workers);
    gauge("docdyn_worker_threads", "Their threads.").Add({}).Set(now.slots);
    count("docdyn_tasks_completed_total", "Tasks done.", now.completed_tasks);
    count("docdyn_task_backups_total", "Overdue tasks also given to another.",
          now.backup_tasks);
    count("docdyn_tasks_abandoned_total", "Tasks lost too often, and given up.",
          now.abandoned_tasks);
    count("docdyn_workers_lost_total", "Workers that left without draining.",
          now.lost_workers);
    count("docdyn_calls_refused_total", "Calls without the right token.",
          server_.refused_calls());
    return registry.Collect();
  }

 private:
  const Server& server_;
};

}  // namespace

MetricsEndpoint::MetricsEndpoint(const std::string& address,
                                 const Server& server)
    : collector_(std::make_shared<Collector>(server)),
      exposer_(std::make_unique<prometheus::Exposer>(address)) {
  exposer_->RegisterCollectable(collector_);
}

MetricsEndpoint::~MetricsEndpoint() = default;

absl::StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Start(
    const std::string& address, const Server& server) {
  try {
    return absl::WrapUnique(new MetricsEndpoint(address, server));
  } catch (const std::runtime_error&) {
    return absl::UnavailableError(
        absl::StrCat("cannot serve metrics on ", address,
                     ": it is in use or not this machine's"));
  }
}

int MetricsEndpoint::port() const {
  return exposer_->GetListeningPorts().front();
}

}  // namespace docdyn
