#include "client/cli/remote.h"

#include <iostream>

#include "absl/strings/str_cat.h"
#include "client/cli/interrupt.h"
#include "core/base/message.h"

namespace docdyn::cli {

void AddClientFlags(CLI::App& parser, ClientOptions& options) {
  AddConnectionFlags(parser, Role::kClient, options.connection);
  FromEnvironment(parser.add_option_function<int>(
                      "--patience",
                      [&options](int seconds) {
                        options.patience = absl::Seconds(seconds);
                      },
                      "How long to wait for a coordinator that is down; by "
                      "default 5 at first, then 900"))
      ->type_name("SECONDS")
      ->check(CLI::Range(0, 1'000'000).description(""))
      ->group("Coordinator");
  FromEnvironment(parser.add_option_function<int>(
                      "--max-wait",
                      [&options](int seconds) {
                        options.max_wait = absl::Seconds(seconds);
                      },
                      "Give up on a job that only waits, as for workers or "
                      "disk, this long; by default never"))
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->group("Coordinator");
}

ProgressObserver ShowOn(ProgressBar& bar) {
  return [&bar](const v1::Progress& progress) {
    bar.Update(progress.stage(), progress.fraction());
  };
}

absl::StatusOr<v1::Job> AwaitJob(Client& client, const std::string& name) {
  const OnInterrupt explain([&name] {
    std::cerr << "\ndocdyn: " << name << " goes on; `docdyn jobs` can fetch or "
              << "cancel it\n";
  });
  absl::StatusOr<v1::Job> job = client.Await(name);
  if (!absl::IsUnavailable(job.status())) return job;
  return WithContext(job.status(),
                     absl::StrCat("`docdyn jobs fetch ", name,
                                  "` will take the job up again"));
}

absl::Status ShowOutcome(const v1::Job& job) {
  std::cout << job.summary() << std::flush;
  for (const std::string& message : job.messages()) {
    std::cerr << "docdyn: " << message << '\n';
  }
  if (job.failed_cluster_count() == 0) return absl::OkStatus();
  return absl::UnknownError(
      absl::StrCat(job.failed_cluster_count(), " of ", job.cluster_count(),
                   " clusters failed; any others were written"));
}

}  // namespace docdyn::cli
