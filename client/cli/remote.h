#ifndef DOCDYN_CLIENT_CLI_REMOTE_H_
#define DOCDYN_CLIENT_CLI_REMOTE_H_

// What the commands that call a coordinator share, and how any job is shown.

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "client/cli/command.h"
#include "client/cli/progress_bar.h"
#include "client/client.h"

namespace docdyn::cli {

void AddClientFlags(CLI::App& parser, ClientOptions& options);

// `bar` must outlive the result.
ProgressObserver ShowOn(ProgressBar& bar);

// Waits for a job, and says on an interrupt that it goes on.
absl::StatusOr<v1::Job> AwaitJob(Client& client, const std::string& name);

// Prints a finished job's tables and messages. An error if a cluster failed.
absl::Status ShowOutcome(const v1::Job& job, const Path& results = {});

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_REMOTE_H_
