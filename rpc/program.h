#ifndef DOCDYN_RPC_PROGRAM_H_
#define DOCDYN_RPC_PROGRAM_H_

// What the three programs share: flags, signals and exit statuses.

#include <CLI/App.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "rpc/accepting.h"
#include "rpc/connection.h"

namespace docdyn {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

// Sets the process up, before it has threads, and parses its command line.
// Returns the exit status if there is nothing more to do.
std::optional<int> StartProgram(CLI::App& app, int argc, char** argv);

// Logs why a server ends, and returns its exit status.
int LogExit(const absl::Status& status);

// Has SIGHUP, SIGINT and SIGTERM call `handler` on a thread of its own, where
// it may do anything. To be called once, before the process has other threads.
void OnTermination(std::function<void(int signal)> handler);

// Lets DOCDYN_SOME_FLAG stand in for --some-flag.
CLI::Option* FromEnvironment(CLI::Option* flag);

// Accepts HOST:PORT.
CLI::Validator AddressValidator();

CLI::Validator AboveZero();

// Turns "4GB" or "512MiB" into bytes.
CLI::Validator SizeWithUnit();

// By default, all that the process may use.
void AddThreadsFlag(CLI::App& parser, int& threads);
void AddMemoryFlag(CLI::App& parser, uint64_t& bytes);

void AddConnectionFlags(CLI::App& parser, Role role,
                        ConnectionOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_RPC_PROGRAM_H_
