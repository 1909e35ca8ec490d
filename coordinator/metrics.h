#ifndef DOCDYN_COORDINATOR_METRICS_H_
#define DOCDYN_COORDINATOR_METRICS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/server.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace docdyn {

// Serves a coordinator's counts at /metrics while it lives. They hold nothing
// of any job's texts or names, so they need no token.
class MetricsEndpoint {
 public:
  // `server` must outlive it.
  static absl::StatusOr<std::unique_ptr<MetricsEndpoint>> Start(
      const std::string& address, const Server& server);
  ~MetricsEndpoint();

  int port() const;

 private:
  MetricsEndpoint(const std::string& address, const Server& server);

  const std::shared_ptr<prometheus::Collectable> collector_;
  const std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_METRICS_H_
