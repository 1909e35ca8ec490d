#include "client/cli/remote.h"

#include <iostream>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "client/cli/interrupt.h"
#include "core/base/message.h"

namespace docdyn::cli {
namespace {

template <typename Duration>
void AddSecondsFlag(CLI::App& parser, const char* name, int least,
                    Duration& duration, const char* help) {
  const auto set = [&duration](int seconds) {
    duration = absl::Seconds(seconds);
  };
  FromEnvironment(parser.add_option_function<int>(name, set, help))
      ->type_name("SECONDS")
      ->check(CLI::Range(least, 1'000'000).description(""))
      ->group("Coordinator");
}

}  // namespace

void AddClientFlags(CLI::App& parser, ClientOptions& options) {
  AddConnectionFlags(parser, Role::kClient, options.connection);
  AddSecondsFlag(parser, "--patience", 0, options.patience,
                 "How long to wait for a coordinator that is down; by "
                 "default 5 at first, then 900");
  AddSecondsFlag(parser, "--max-wait", 1, options.max_wait,
                 "Give up on a job that only waits, as for workers or disk, "
                 "this long; by default never");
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

absl::Status ShowOutcome(const v1::Job& job, const Path& results) {
  std::cout << job.summary() << std::flush;
  for (const std::string& message : job.messages()) {
    std::cerr << "docdyn: " << message << '\n';
  }
  if (!results.empty() && !job.options().distances_only()) {
    std::cerr << "The results are in " << Quoted(results.string())
              << ": start with report.html or timeline.tsv.\n";
  }
  if (job.failed_cluster_count() == 0) return absl::OkStatus();
  return absl::UnknownError(
      absl::StrCat(job.failed_cluster_count(), " of ", job.cluster_count(),
                   " clusters failed; any others were written"));
}

}  // namespace docdyn::cli
