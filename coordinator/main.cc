// docdyn-coordinator: keeps jobs, shares their work out and serves results.

#include <sys/resource.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"
#include "coordinator/metrics.h"
#include "coordinator/server.h"
#include "core/base/status_macros.h"
#include "engine/log.h"
#include "rpc/program.h"

namespace docdyn {
namespace {

constexpr char kExamples[] = R"(Examples:
  docdyn-coordinator --data-dir state
  docdyn-coordinator --data-dir state --listen 0.0.0.0:7460 \
    --tls-cert tls.crt --tls-key tls.key \
    --client-token-file client.token --worker-token-file worker.token

The tokens may also be given in DOCDYN_CLIENT_TOKEN and DOCDYN_WORKER_TOKEN.)";

struct Flags {
  ServerOptions server;
  std::string metrics_listen;
};

void AddServingFlags(CLI::App& app, Flags& flags) {
  FromEnvironment(app.add_option("--data-dir", flags.server.data_directory,
                                 "Where jobs and their results are kept"))
      ->type_name("DIR")
      ->required();
  FromEnvironment(app.add_option("--listen", flags.server.listen,
                                 "Where clients and workers call"))
      ->type_name("HOST:PORT")
      ->check(AddressValidator())
      ->capture_default_str();
  FromEnvironment(app.add_option("--metrics-listen", flags.metrics_listen,
                                 "Where to serve Prometheus metrics"))
      ->type_name("HOST:PORT")
      ->check(AddressValidator());
  AddThreadsFlag(app, flags.server.threads);
  AddMemoryFlag(app, flags.server.memory_bytes);
}

void AddSecurityFlags(CLI::App& app, ServerOptions& options) {
  app.option_defaults()->group("Security");
  const auto add_file = [&](const char* name, Path& path, const char* help) {
    return FromEnvironment(app.add_option(name, path, help))->type_name("FILE");
  };
  add_file("--client-token-file", options.client_token_file,
           "Holds the token that clients must show");
  add_file("--worker-token-file", options.worker_token_file,
           "Holds the token that workers must show");
  CLI::Option* certificate = add_file("--tls-cert", options.tls_certificate,
                                      "The certificate chain, as PEM");
  CLI::Option* key = add_file("--tls-key", options.tls_key, "Its private key");
  certificate->needs(key);
  key->needs(certificate);
  FromEnvironment(app.add_flag("--insecure", options.insecure,
                               "Do without TLS and tokens that are not given"));
}

void AddLimitFlags(CLI::App& app, JobLimits& limits) {
  app.option_defaults()->group("Limits");
  const auto add_limit = [&](const char* name, auto& limit, const char* help) {
    return FromEnvironment(app.add_option(name, limit, help))
        ->type_name("N")
        ->check(AboveZero())
        ->capture_default_str();
  };
  add_limit("--max-jobs", limits.unfinished_jobs, "Unfinished jobs");
  add_limit("--max-documents", limits.upload.documents, "Documents in a job")
      ->check(CLI::Range(uint64_t{1}, uint64_t{UINT32_MAX}).description(""));
  add_limit("--max-upload", limits.upload.bytes, "Bytes of documents in a job")
      ->type_name("SIZE")
      ->transform(SizeWithUnit());
  FromEnvironment(app.add_option_function<double>(
                      "--keep-days",
                      [&limits](double days) {
                        limits.keep_finished = days * absl::Hours(24);
                      },
                      "Delete jobs this long after they end; by default never"))
      ->type_name("DAYS")
      ->check(AboveZero());
}

// Each worker and each unfinished job holds a descriptor.
void AllowManyFiles() {
  rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

absl::Status Serve(const Flags& flags) {
  const auto terminated = std::make_shared<absl::Notification>();
  OnTermination([terminated](int /*signal*/) { terminated->Notify(); });
  AllowManyFiles();
  ASSIGN_OR_RETURN(const auto server, Server::Start(flags.server));
  std::unique_ptr<MetricsEndpoint> metrics;
  if (!flags.metrics_listen.empty()) {
    ASSIGN_OR_RETURN(metrics,
                     MetricsEndpoint::Start(flags.metrics_listen, *server));
    Log(Level::kInfo, "serving_metrics", {{"port", metrics->port()}});
  }
  Log(Level::kInfo, "listening",
      {{"address", server->address().ToString()},
       {"threads", flags.server.threads},
       {"memory_bytes", flags.server.memory_bytes}});
  terminated->WaitForNotification();
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  CLI::App app("Keeps jobs, shares their work out and serves their results.",
               "docdyn-coordinator");
  app.footer(kExamples);
  Flags flags;
  AddServingFlags(app, flags);
  AddSecurityFlags(app, flags.server);
  AddLimitFlags(app, flags.server.limits);
  app.option_defaults()->group("Options");
  if (const auto exit_status = StartProgram(app, argc, argv)) {
    return *exit_status;
  }
  return LogExit(Serve(flags));
}

}  // namespace
}  // namespace docdyn

int main(int argc, char** argv) { return docdyn::Main(argc, argv); }
