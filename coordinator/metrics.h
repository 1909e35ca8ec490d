#ifndef DOCDYN_COORDINATOR_METRICS_H_
#define DOCDYN_COORDINATOR_METRICS_H_

#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "coordinator/server.h"

struct event_base;
struct evhttp;

namespace docdyn {

// Serves a coordinator's counts at /metrics while it lives. They hold nothing
// of any job's texts or names, so they need no token.
class MetricsEndpoint {
 public:
  // `server` must outlive it. The host [::] means every address, of IPv4 too.
  static absl::StatusOr<std::unique_ptr<MetricsEndpoint>> Start(
      const std::string& address, const Server& server);
  ~MetricsEndpoint();

  int port() const { return port_; }

 private:
  MetricsEndpoint();

  const std::unique_ptr<event_base, void (*)(event_base*)> events_;
  const std::unique_ptr<evhttp, void (*)(evhttp*)> http_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_METRICS_H_
