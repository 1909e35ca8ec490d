#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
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

absl::StatusOr<Cluster> ReadClusterTexts(const ResultsFile& results,
                                         size_t cluster,
                                         const std::vector<std::string>& inputs,
                                         const InputOptions& options) {
  ASSIGN_OR_RETURN(const ClusterResult result,
                   results.ReadAnalysedCluster(cluster));
  absl::flat_hash_set<absl::string_view> ids;
  for (const DocumentResult& document : result.documents)
    ids.insert(document.id);
  // A cluster that was found is named GIVEN/FOUND, or just FOUND.
  std::string given = result.name;
  if (results.info().options.find_clusters) {
    const size_t slash = given.rfind('/');
    given = slash == std::string::npos ? std::string(kDefaultCluster)
                                       : given.substr(0, slash);
  }
  Cluster texts{.name = result.name};
  RETURN_IF_ERROR(ReadDocuments(inputs, options, [&](Document document) {
    if (document.cluster == given && ids.contains(document.metadata.id)) {
      texts.documents.push_back(std::move(document));
    }
    return absl::OkStatus();
  }));
  return texts;
}

absl::Status RunReport(const ReportFlags& flags) {
  ASSIGN_OR_RETURN(const auto staging, Staging::Create(flags.destination));
  RETURN_IF_ERROR(staging->CheckInput(flags.results));
  ASSIGN_OR_RETURN(const ResultsFile results, ResultsFile::Open(flags.results));
  ASSIGN_OR_RETURN(const size_t cluster, results.ChooseCluster(flags.cluster));
  std::optional<Cluster> texts;
  if (!flags.inputs.empty()) {
    ASSIGN_OR_RETURN(texts,
                     ReadClusterTexts(results, cluster, flags.inputs,
                                      staging->Guard(flags.input_options)));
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
