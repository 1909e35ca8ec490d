// docdyn-worker: computes a coordinator's tasks.

#include <unistd.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <array>
#include <climits>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "rpc/program.h"
#include "worker/worker.h"

namespace docdyn {
namespace {

constexpr char kExamples[] = R"(Examples:
  docdyn-worker --coordinator 127.0.0.1:7460
  docdyn-worker --coordinator head:7460 --tls-ca ca.crt --token-file worker.token

The token may also be given in DOCDYN_WORKER_TOKEN. SIGTERM hands the worker's
tasks back and ends it.)";

std::string ProcessName() {
  std::array<char, HOST_NAME_MAX + 1> host = {};
  gethostname(host.data(), HOST_NAME_MAX);
  return absl::StrCat(host.data(), "/", getpid());
}

absl::Status Work(const ConnectionOptions& connection_options,
                  const WorkerOptions& options) {
  const std::stop_source stop;
  OnTermination([stop](int /*signal*/) { stop.request_stop(); });
  ASSIGN_OR_RETURN(const Connection connection,
                   Connection::Open(connection_options, Role::kWorker));
  return RunWorker(connection, options, stop.get_token());
}

int Main(int argc, char** argv) {
  CLI::App app("Computes distances and small clusters for a coordinator.",
               "docdyn-worker");
  app.footer(kExamples);
  ConnectionOptions connection;
  WorkerOptions options = {.name = ProcessName()};
  AddThreadsFlag(app, options.threads);
  AddMemoryFlag(app, options.memory_bytes);
  AddConnectionFlags(app, Role::kWorker, connection);
  if (const auto exit_status = StartProgram(app, argc, argv)) {
    return *exit_status;
  }
  return LogExit(Work(connection, options));
}

}  // namespace
}  // namespace docdyn

int main(int argc, char** argv) { return docdyn::Main(argc, argv); }
