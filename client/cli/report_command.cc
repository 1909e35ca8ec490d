#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/command.h"
#include "client/cli/staging.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/report/report.h"

namespace docdyn::cli {
namespace {

struct ReportFlags {
  std::string results;
  std::optional<std::string> cluster;
  std::vector<std::string> inputs;
  InputOptions input_options;
  Destination destination;
};

absl::Status RunReport(const ReportFlags& flags) {
  ASSIGN_OR_RETURN(const auto staging, Staging::Create(flags.destination));
  RETURN_IF_ERROR(staging->CheckInput(flags.results));
  ASSIGN_OR_RETURN(const ResultsFile results, ResultsFile::Open(flags.results));
  ASSIGN_OR_RETURN(const size_t cluster, results.ChooseCluster(flags.cluster));
  std::optional<Cluster> texts;
  if (!flags.inputs.empty()) {
    texts = Cluster{.name = results.ClusterName(cluster)};
    RETURN_IF_ERROR(
        ReadDocuments(flags.inputs, staging->Guard(flags.input_options),
                      [&](Document document) {
                        if (document.cluster == texts->name) {
                          texts->documents.push_back(std::move(document));
                        }
                        return absl::OkStatus();
                      }));
  }
  RETURN_IF_ERROR(
      WriteClusterReport(results, cluster, std::move(texts), staging->file()));
  return staging->Publish();
}

}  // namespace

Command AddReportCommand(CLI::App& app) {
  const auto flags = std::make_shared<ReportFlags>();
  CLI::App& parser = *app.add_subcommand(
      "report", "Write a page that shows every document of one cluster");
  parser.add_option("RESULTS", flags->results, "A run's folder, or results.h5")
      ->required();
  parser.add_option("--cluster", flags->cluster,
                    "The cluster's name, if the results have several");
  AddDestinationFlags(parser, "The HTML file to write", flags->destination);
  parser.add_option("--input", flags->inputs,
                    "The run's input, to show the words that changed");
  AddInputFlags(parser, flags->input_options);
  parser.footer(
      "Example:\n"
      "  docdyn report out --cluster milan --input news.jsonl --out "
      "milan.html");
  return {&parser, [flags] { return RunReport(*flags); }};
}

}  // namespace docdyn::cli
