#include "coordinator/metrics.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/thread.h>
#include <netinet/in.h>

#include <csignal>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/status_macros.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"
#include "rpc/address.h"
#include "rpc/job_state.h"

namespace docdyn {
namespace {

// Reads the counts when it is scraped, so nothing else knows of Prometheus.
std::string FormatMetrics(const Server& server) {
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
  auto by_state = server.jobs().CountByState();
  for (int number = v1::Job::STATE_UPLOADING; number <= v1::Job::State_MAX;
       ++number) {
    const auto state = static_cast<v1::Job::State>(number);
    jobs.Add({{"state", StateName(state)}}).Set(by_state[state]);
  }

  const Dispatcher::Counts now = server.dispatcher().counts();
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
        server.refused_calls());
  return prometheus::TextSerializer().Serialize(registry.Collect());
}

void AnswerScrape(evhttp_request* request, void* server) {
  const std::string text = FormatMetrics(*static_cast<const Server*>(server));
  evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                    "text/plain; version=0.0.4");
  evbuffer_add(evhttp_request_get_output_buffer(request), text.data(),
               text.size());
  evhttp_send_reply(request, HTTP_OK, "OK", nullptr);
}

// One that another thread can stop.
event_base* NewEventLoop() {
  evthread_use_pthreads();
  return event_base_new();
}

void RunEventLoop(event_base* events) {
  // A caller that leaves before its answer must not end the process.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  event_base_dispatch(events);
}

// Returns the port, or 0 if it cannot listen there.
int ListenForScrapes(evhttp* http, const Address& address) {
  const std::string host(
      absl::StripSuffix(absl::StripPrefix(address.host, "["), "]"));
  evhttp_bound_socket* socket =
      evhttp_bind_socket_with_handle(http, host.c_str(), address.port);
  if (socket == nullptr) {
    // The kernel may have no IPv6.
    return host == "::" ? ListenForScrapes(http, {"0.0.0.0", address.port}) : 0;
  }
  sockaddr_in6 bound{};  // An IPv4 address has its port in the same place.
  socklen_t size = sizeof(bound);
  getsockname(evhttp_bound_socket_get_fd(socket),
              reinterpret_cast<sockaddr*>(&bound), &size);
  return ntohs(bound.sin6_port);
}

}  // namespace

MetricsEndpoint::MetricsEndpoint()
    : events_(NewEventLoop(), event_base_free),
      http_(evhttp_new(events_.get()), evhttp_free) {
  // Anyone may call, so nobody may hold much memory, or a socket for long.
  evhttp_set_max_headers_size(http_.get(), 16'384);
  evhttp_set_max_body_size(http_.get(), 0);
  evhttp_set_timeout(http_.get(), 30);
}

MetricsEndpoint::~MetricsEndpoint() {
  event_base_loopexit(events_.get(), nullptr);
}

absl::StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Start(
    const std::string& address, const Server& server) {
  ASSIGN_OR_RETURN(const Address parsed, Address::Parse(address));
  auto endpoint = absl::WrapUnique(new MetricsEndpoint());
  endpoint->port_ = ListenForScrapes(endpoint->http_.get(), parsed);
  if (endpoint->port_ == 0) {
    return absl::UnavailableError(
        absl::StrCat("cannot serve metrics on ", address,
                     ": it is in use or not this machine's"));
  }
  evhttp_set_cb(endpoint->http_.get(), "/metrics", AnswerScrape,
                const_cast<Server*>(&server));
  endpoint->thread_ = std::jthread(RunEventLoop, endpoint->events_.get());
  return endpoint;
}

}  // namespace docdyn
