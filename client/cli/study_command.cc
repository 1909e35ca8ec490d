// `docdyn run` and `docdyn distances`.

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "client/cli/command.h"
#include "client/cli/remote.h"
#include "client/cli/staging.h"
#include "client/local_study.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/grouping/clusters.h"
#include "rpc/accepting.h"
#include "rpc/time.h"

namespace docdyn::cli {
namespace {

constexpr char kRunExamples[] = R"(Examples:
  docdyn run articles.jsonl --out results
  docdyn run articles.csv --out results --methods paper
  docdyn run scraped.jsonl --out results --find-clusters
  docdyn run drafts/ --out results --root draft-1
  docdyn run big.jsonl.gz --out results --coordinator 127.0.0.1:7460

A line of JSON input:
  {"id": "a", "cluster": "crash", "time": "2002-04-18T12:22Z", "text": "..."}
Only the text is required. Read results/timeline.tsv or report.html first.)";

constexpr char kDistancesExamples[] = R"(Examples:
  docdyn distances articles.jsonl --out distances.h5
  docdyn distances tokens.jsonl --out distances.h5 --tokenizer whitespace)";

struct StudyFlags {
  std::vector<std::string> inputs;
  InputOptions input;
  Study study;
  Destination out;
  LocalOptions local;
  ClientOptions client = {.connection = {.address = ""}};
  std::string request_id;
  bool detach = false;
};

void ShowEstimate(const v1::Job& job) {
  const v1::Estimate& estimate = job.estimate();
  const auto seconds = [](const google::protobuf::Duration& duration) {
    return FormatSeconds(absl::ToDoubleSeconds(FromProto(duration)));
  };
  std::cout << absl::StrFormat(
      "documents     %d\n"
      "clusters      %s\n"
      "shared work   about %s of one core, divided among threads or workers\n"
      "central work  about %s of one core, on one machine\n"
      "memory        up to %s\n"
      "disk          up to %s\n",
      job.document_count(),
      job.options().find_clusters() ? "to be found"
                                    : std::to_string(job.cluster_count()),
      seconds(estimate.worker_time()), seconds(estimate.coordinator_time()),
      FormatBytes(estimate.memory_bytes()), FormatBytes(estimate.disk_bytes()));
}

// A dry run leaves no name on any disk, but measures the one that --out is on.
Path DryRunFolder(const Path& out) {
  std::error_code ignored;
  Path folder =
      out.empty() ? std::filesystem::temp_directory_path(ignored) : out;
  while (!folder.empty() && !std::filesystem::is_directory(folder, ignored)) {
    folder = folder.parent_path();
  }
  return folder.empty() ? "." : folder;
}

absl::StatusOr<v1::Job> Execute(StudyFlags& flags) {
  ProgressBar bar;
  if (flags.client.connection.address.empty()) {
    return RunLocally(flags.study, flags.local, ShowOn(bar));
  }
  flags.client.observe = ShowOn(bar);
  ASSIGN_OR_RETURN(const auto client, Client::Connect(flags.client));
  ASSIGN_OR_RETURN(v1::Job job, client->Submit(flags.study, flags.request_id));
  if (flags.study.dry_run || flags.detach) return job;
  ASSIGN_OR_RETURN(job, AwaitJob(*client, job.name()));
  RETURN_IF_ERROR(WithContext(client->Download(job.name(), flags.local.results),
                              "cannot fetch " + job.name()));
  return job;
}

absl::Status RunStudyCommand(StudyFlags& flags) {
  flags.study.documents = [&flags](DocumentFn consume) {
    return ReadDocuments(flags.inputs, flags.input, consume);
  };
  std::unique_ptr<Staging> staging;
  if (flags.study.dry_run) {
    if (!flags.out.path.empty()) RETURN_IF_ERROR(Staging::Check(flags.out));
    flags.local.scratch = DryRunFolder(flags.out.path);
  } else if (!flags.detach) {
    ASSIGN_OR_RETURN(staging, Staging::Create(flags.out));
    flags.input = staging->Guard(flags.input);
    flags.local.scratch = staging->scratch();
    flags.local.results = staging->results();
  }
  ASSIGN_OR_RETURN(const v1::Job job, Execute(flags));
  if (flags.study.dry_run) {
    ShowEstimate(job);
    return absl::OkStatus();
  }
  if (flags.detach) {
    std::cout << job.name() << '\n';
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(staging->Publish());
  return ShowOutcome(job, flags.out.path);
}

void AddMethodFlags(CLI::App& parser, AnalysisOptions& options) {
  options.methods = *ParseMethods({});
  parser
      .add_option_function<std::vector<std::string>>(
          "--methods",
          [&options](const std::vector<std::string>& names) {
            const auto methods = ParseMethods(names);
            if (!methods.ok()) {
              throw CLI::ValidationError(
                  "--methods", std::string(methods.status().message()));
            }
            options.methods = *methods;
          },
          "Any of " + ListMethodNames() + ". By default, all but the summaries")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  parser.add_flag("--normalize", options.normalize,
                  "Divide each distance by the longer text's length, for the "
                  "trees and the distance method");
  parser.add_flag("--trace", options.trace,
                  "Follow facts and passages through each timeline");
  AddFitFlags(parser, options.fit);
  parser
      .add_option("--support", options.support,
                  "Put a support value on each branch of the trees, from N "
                  "resamplings of the texts, such as 100")
      ->type_name("N")
      ->check(CLI::Range(0U, AnalysisOptions::kMostSupport).description(""));
}

void AddGroupingFlags(CLI::App& parser, AnalysisOptions& options) {
  CLI::Option* find = parser.add_flag(
      "--find-clusters", options.find_clusters,
      "Group the documents into stories first, within any cluster given");
  parser
      .add_option("--granularity", options.granularity,
                  "Find finer clusters, as with 2, or coarser, as with 0.5")
      ->type_name("X")
      ->capture_default_str()
      ->check(Accepting([](const std::string& value) {
        return CheckGranularity(std::strtod(value.c_str(), nullptr));
      }))
      ->needs(find);
}

Command AddStudyFlags(CLI::App& parser,
                      const std::shared_ptr<StudyFlags>& flags) {
  parser
      .add_option("INPUT", flags->inputs,
                  "Files, folders, or - for standard input")
      ->type_name("")
      ->required();
  AddTokenizerFlag(parser, flags->study.options.tokenizer);
  AddThreadsFlag(parser, flags->local.threads);
  AddMemoryFlag(parser, flags->local.memory_bytes);
  parser.add_flag("--dry-run", flags->study.dry_run,
                  "Check the input, and estimate time, memory and disk");
  AddInputFlags(parser, flags->input);
  AddClientFlags(parser, flags->client);
  CLI::Option* coordinator = parser.get_option("--coordinator");
  CLI::Option* out = parser.get_option("--out")->required(false);
  FromEnvironment(
      parser.add_option("--request-id", flags->request_id,
                        "Repeating the command then takes up the same job"))
      ->type_name("TEXT")
      ->group("Coordinator");
  parser
      .add_flag("--detach", flags->detach,
                "In place of --out: print the job's name and leave")
      ->needs(coordinator)
      ->excludes(out)
      ->group("Coordinator");
  parser.parse_complete_callback([flags, out] {
    if (out->empty() && !flags->detach && !flags->study.dry_run) {
      throw CLI::RequiredError("--out");
    }
  });
  return {&parser, [flags] { return RunStudyCommand(*flags); }};
}

}  // namespace

Command AddRunCommand(CLI::App& app) {
  const auto flags = std::make_shared<StudyFlags>();
  flags->out.kind = Destination::Kind::kFolder;
  CLI::App& parser = *app.add_subcommand(
      "run", "Order each cluster's documents, and score the methods");
  parser.footer(kRunExamples);
  AddDestinationFlags(parser, "The folder for the results", flags->out);
  AddGroupingFlags(parser, flags->study.options);
  AddMethodFlags(parser, flags->study.options);
  return AddStudyFlags(parser, flags);
}

Command AddDistancesCommand(CLI::App& app) {
  const auto flags = std::make_shared<StudyFlags>();
  flags->out.kind = Destination::Kind::kResultsFile;
  CLI::App& parser = *app.add_subcommand(
      "distances", "Compute each cluster's word edit distances");
  parser.footer(kDistancesExamples);
  AddDestinationFlags(parser, "The HDF5 file to write", flags->out);
  return AddStudyFlags(parser, flags);
}

}  // namespace docdyn::cli
