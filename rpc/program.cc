#include "rpc/program.h"

#include <malloc.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <cstdint>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"
#include "core/base/message.h"
#include "core/base/resources.h"
#include "core/base/suggestion.h"
#include "core/base/version.h"
#include "engine/log.h"
#include "grpc/support/log.h"

namespace docdyn {
namespace {

const CgroupLimits& ProcessLimits() {
  static const CgroupLimits kLimits = ReadCgroupLimits();
  return kLimits;
}

// The command that the user got as far as.
const CLI::App& Innermost(const CLI::App& app) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands().front();
  }
  return *command;
}

// A mistyped word is named first, as it is often why something else is missing.
std::string UsageError(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(/*recurse=*/true);
  if (unknown.empty()) return error.what();
  const CLI::App& command = Innermost(app);
  std::vector<std::string> known;
  for (const CLI::Option* flag : command.get_options()) {
    for (const std::string& name : flag->get_lnames()) {
      known.push_back("--" + name);
    }
  }
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    known.push_back(subcommand->get_name());
  }
  const std::string word = unknown[0].substr(0, unknown[0].find('='));
  return absl::StrCat(
      absl::StartsWith(word, "-") ? "unknown flag " : "unexpected word ",
      Quoted(word), DidYouMean(word, known));
}

}  // namespace

std::optional<int> StartProgram(CLI::App& app, int argc, char** argv) {
  // Debian's Abseil would track every lock's order, at a cost to each.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(entry->severity == GPR_LOG_SEVERITY_ERROR ? Level::kWarning
                                                  : Level::kInfo,
        "grpc", {{"message", entry->message}});
  });
  // Tiles and messages take megabytes each. By default they would go back to
  // the kernel when freed, and the next would be faulted in page by page.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
  // A write past the file size limit then fails as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  app.set_version_flag("--version",
                       absl::StrCat(app.get_name(), " ", Version()));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::cerr << app.get_name() << ": " << UsageError(app, error)
              << "\nAdd --help for usage and examples.\n";
    return kExitUsage;
  }
  return std::nullopt;
}

int LogExit(const absl::Status& status) {
  if (status.ok()) {
    Log(Level::kInfo, "stopped");
    return 0;
  }
  Log(Level::kError, "failed", {{"reason", status.message()}});
  return kExitFailure;
}

void OnTermination(std::function<void(int signal)> handler) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    // One that is ignored, as by nohup, stays so.
    struct sigaction current;
    sigaction(signal, nullptr, &current);
    if (current.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, handler = std::move(handler)] {
    int signal = 0;
    sigwait(&signals, &signal);
    // From here on, a signal ends the process at once.
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    handler(signal);
    while (true) pause();
  }).detach();
}

CLI::Option* FromEnvironment(CLI::Option* flag) {
  const std::string name =
      absl::StrReplaceAll(flag->get_lnames().front(), {{"-", "_"}});
  return flag->envname("DOCDYN_" + absl::AsciiStrToUpper(name));
}

CLI::Validator AddressValidator() {
  return Accepting(
      [](const std::string& text) { return Address::Parse(text).status(); });
}

CLI::Validator AboveZero() {
  return Accepting([](const std::string& text) {
    double value = 0;
    return absl::SimpleAtod(text, &value) && value > 0
               ? absl::OkStatus()
               : absl::InvalidArgumentError("it must be a number above zero");
  });
}

CLI::Validator SizeWithUnit() {
  return CLI::AsSizeValue(/*kb_is_1000=*/true).description("");
}

void AddThreadsFlag(CLI::App& parser, int& threads) {
  threads = UsableThreads(ProcessLimits());
  FromEnvironment(
      parser.add_option("--threads", threads,
                        "By default, all that the CPU quota allows"))
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
}

void AddMemoryFlag(CLI::App& parser, uint64_t& bytes) {
  bytes = UsableMemory(ProcessLimits());
  FromEnvironment(parser.add_option(
                      "--memory", bytes,
                      "Refuse a job that needs more, such as 8GB; by default, "
                      "all that the process may use"))
      ->type_name("SIZE")
      ->transform(SizeWithUnit())
      ->check(AboveZero());
}

void AddConnectionFlags(CLI::App& parser, Role role,
                        ConnectionOptions& options) {
  const auto add = [](CLI::Option* flag, const std::string& type) {
    return FromEnvironment(flag)->type_name(type)->group("Coordinator");
  };
  add(parser.add_option("--coordinator", options.address,
                        "The coordinator's address"),
      "HOST:PORT")
      ->check(AddressValidator())
      ->capture_default_str();
  add(parser.add_option("--token-file", options.token_file,
                        absl::StrCat("Holds the ", RoleName(role),
                                     " token; not needed on loopback")),
      "FILE");
  add(parser.add_option("--tls-ca", options.tls_ca,
                        "The certificate to trust, in place of the system's"),
      "FILE");
  add(parser.add_flag("--insecure", options.insecure,
                      "Use TLS and a token only if they are given"),
      "");
}

}  // namespace docdyn
