#include <cstddef>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "client/cli/staging.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/suggestion.h"
#include "core/output/export.h"
#include "core/output/results_file.h"

namespace docdyn::cli {
namespace {

struct ExportFlags {
  std::string format;
  std::string results;
  std::optional<std::string> cluster;
  std::string method = "tree";
  bool plain_labels = false;
  Destination destination;
};

absl::StatusOr<ExportFormat> ParseExportFormat(const std::string& name) {
  if (name == "newick") return ExportFormat::kNewick;
  if (name == "phylip") return ExportFormat::kPhylip;
  if (name == "svg") return ExportFormat::kSvg;
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(name), " is not newick, phylip or svg",
                   DidYouMean(name, {"newick", "phylip", "svg"})));
}

absl::Status CheckTreeMethod(const std::string& name) {
  ASSIGN_OR_RETURN(const Method method, ParseMethod(name));
  if (method.kind->fits_tree) return absl::OkStatus();
  return absl::InvalidArgumentError(name + " makes no tree");
}

// Whatever its name. A results file starts with HDF5's signature.
bool IsNewickFile(const Path& path) {
  char first = 0;
  return std::filesystem::is_regular_file(path) &&
         std::ifstream(path) >> first &&
         (first == '(' || first == '[' || first == '\xEF');
}

absl::Status RunExport(const ExportFlags& flags) {
  ExportOptions options{.plain_labels = flags.plain_labels};
  ASSIGN_OR_RETURN(options.format, ParseExportFormat(flags.format));
  ASSIGN_OR_RETURN(options.method, ParseMethod(flags.method));
  Destination destination = flags.destination;
  destination.companion =
      LabelTablePath(destination.path, options.format).value_or("");
  ASSIGN_OR_RETURN(const auto staging, Staging::Create(destination));
  RETURN_IF_ERROR(staging->CheckInput(flags.results));
  if (IsNewickFile(flags.results)) {
    if (options.format != ExportFormat::kSvg || flags.cluster ||
        flags.plain_labels || flags.method != "tree") {
      return absl::InvalidArgumentError(absl::StrCat(
          Quoted(flags.results),
          " is a Newick tree, which can only be exported as svg, and without "
          "--cluster, --method or --plain-labels"));
    }
    RETURN_IF_ERROR(DrawNewickFile(flags.results, staging->file()));
    return staging->Publish();
  }
  ASSIGN_OR_RETURN(const ResultsFile results, ResultsFile::Open(flags.results));
  ASSIGN_OR_RETURN(const size_t cluster, results.ChooseCluster(flags.cluster));
  RETURN_IF_ERROR(ExportCluster(results, cluster, options, staging->file()));
  return staging->Publish();
}

}  // namespace

Command AddExportCommand(CLI::App& app) {
  const auto flags = std::make_shared<ExportFlags>();
  CLI::App& parser = *app.add_subcommand(
      "export", "Write one cluster's tree or matrix for other programs");
  parser
      .add_option(
          "FORMAT", flags->format,
          "newick or phylip, each with a table of labels as OUT.tsv; or svg")
      ->required()
      ->check(Accepting([](const std::string& name) {
        return ParseExportFormat(name).status();
      }));
  parser
      .add_option("RESULTS", flags->results,
                  "A run's folder, or results.h5; or for svg, a Newick file")
      ->required();
  parser.add_option("--cluster", flags->cluster,
                    "The cluster's name, if the results have several");
  AddDestinationFlags(parser, "The file to write", flags->destination);
  parser
      .add_option("--method", flags->method,
                  "tree, or tree-summN for the tree or matrix of summaries")
      ->capture_default_str()
      ->check(Accepting(CheckTreeMethod));
  parser.add_flag("--plain-labels", flags->plain_labels,
                  "Label documents D1, D2..., which any program can read");
  parser.footer(
      "Examples:\n"
      "  docdyn export newick out --cluster milan --out milan.nwk\n"
      "  docdyn export phylip out --cluster milan --plain-labels --out infile\n"
      "  docdyn export svg out --cluster milan --out milan.svg\n"
      "  docdyn export svg tree.nwk --out tree.svg");
  return {&parser, [flags] { return RunExport(*flags); }};
}

}  // namespace docdyn::cli
