// `docdyn jobs`.

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "client/cli/command.h"
#include "client/cli/remote.h"
#include "client/cli/staging.h"
#include "core/base/status_macros.h"
#include "rpc/job_state.h"
#include "rpc/time.h"

namespace docdyn::cli {
namespace {

constexpr char kJobsExamples[] = R"(Examples:
  export DOCDYN_COORDINATOR=127.0.0.1:7460
  job=$(docdyn run articles.jsonl --detach)
  docdyn jobs list
  docdyn jobs fetch $job --out results
  docdyn jobs delete $job)";

struct JobsCall {
  ClientOptions options;
  std::string job;
  Destination out;
  ProgressBar bar;
  std::unique_ptr<Client> client;
};

absl::Status ListJobs(JobsCall& call) {
  ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs, call.client->List());
  constexpr absl::string_view kRow = "%-21s  %-20s  %-9s  %4s  %9s  %8s  %s\n";
  std::cout << absl::StrFormat(kRow, "job", "created", "state", "done",
                               "documents", "clusters", "stage");
  for (const v1::Job& job : jobs) {
    std::cout << absl::StrFormat(
        kRow, job.name(),
        absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", FromProto(job.create_time()),
                         absl::UTCTimeZone()),
        StateName(job.state()),
        absl::StrFormat("%.0f%%", 100 * job.progress().fraction()),
        absl::StrCat(job.document_count()), absl::StrCat(job.cluster_count()),
        job.progress().stage());
  }
  return absl::OkStatus();
}

absl::Status WatchJob(JobsCall& call) {
  ASSIGN_OR_RETURN(const v1::Job job, AwaitJob(*call.client, call.job));
  call.bar.Clear();
  return ShowOutcome(job);
}

absl::Status FetchJob(JobsCall& call) {
  ASSIGN_OR_RETURN(v1::Job job, call.client->Get(call.job));
  call.out.kind = job.options().distances_only()
                      ? Destination::Kind::kResultsFile
                      : Destination::Kind::kFolder;
  ASSIGN_OR_RETURN(const auto staging, Staging::Create(call.out));
  ASSIGN_OR_RETURN(job, AwaitJob(*call.client, call.job));
  RETURN_IF_ERROR(call.client->Download(call.job, staging->results()));
  RETURN_IF_ERROR(staging->Publish());
  call.bar.Clear();
  return ShowOutcome(job, call.out.path);
}

absl::Status ShowState(const absl::StatusOr<v1::Job>& job) {
  if (job.ok())
    std::cout << job->name() << ' ' << StateName(job->state()) << '\n';
  return job.status();
}

absl::Status CancelJob(JobsCall& call) {
  return ShowState(call.client->Cancel(call.job));
}

absl::Status RetryJob(JobsCall& call) {
  return ShowState(call.client->Requeue(call.job));
}

absl::Status DeleteJob(JobsCall& call) { return call.client->Delete(call.job); }

}  // namespace

std::vector<Command> AddJobsCommands(CLI::App& app) {
  CLI::App& parser =
      *app.add_subcommand("jobs", "Follow and manage a coordinator's jobs");
  parser.footer(kJobsExamples)->require_subcommand(1);
  const auto call = std::make_shared<JobsCall>();
  std::vector<Command> commands;
  const auto add = [&](const char* name, const char* help,
                       absl::Status (*verb)(JobsCall&)) {
    CLI::App& command = *parser.add_subcommand(name, help);
    if (verb != ListJobs) {
      command.add_option("JOB", call->job, "The job's name")
          ->type_name("")
          ->required()
          ->transform([](const std::string& job) {
            return absl::StartsWith(job, kJobPrefix) ? job : kJobPrefix + job;
          });
    }
    AddClientFlags(command, call->options);
    commands.push_back(
        {&command, [call, verb]() -> absl::Status {
           call->options.observe = ShowOn(call->bar);
           const absl::Cleanup clear = [&] { call->bar.Clear(); };
           ASSIGN_OR_RETURN(call->client, Client::Connect(call->options));
           return verb(*call);
         }});
    return &command;
  };
  add("list", "List the jobs, the newest first", ListJobs);
  add("watch", "Show a job's progress until it ends", WatchJob);
  AddDestinationFlags(
      *add("fetch", "Wait for a job, and download its results", FetchJob),
      "The folder for the results, or the file for distances", call->out);
  add("cancel", "Stop a job and discard its work", CancelJob);
  add("retry", "Run a failed job again, from the work that it has done",
      RetryJob);
  add("delete", "Remove a job with its documents and results", DeleteJob);
  return commands;
}

}  // namespace docdyn::cli
