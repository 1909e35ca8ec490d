#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/command.h"
#include "client/cli/progress_bar.h"
#include "client/cli/staging.h"
#include "core/analysis/analyze.h"
#include "core/base/message.h"
#include "core/base/parallel.h"
#include "core/base/resources.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/tree/newick.h"
#include "core/tree/phylip_reader.h"

namespace docdyn::cli {
namespace {

struct TreeRequest {
  Path matrix;
  std::optional<std::string> cluster;
  Path user_tree;
  std::optional<std::string> root;
  FitOptions fit;
  Destination out;
  int threads = 1;
};

absl::Status CheckTreeFitsInMemory(size_t rows, uint64_t matrix_bytes) {
  const uint64_t needed = matrix_bytes + EstimateFitBytes(rows);
  const uint64_t usable = UsableMemory();
  if (needed <= usable) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "a tree of %d documents needs %d bytes (%s) of memory, and there is %s",
      rows, needed, FormatBytes(needed), FormatBytes(usable)));
}

absl::StatusOr<LabeledMatrix> ReadStoredMatrix(const TreeRequest& request) {
  ASSIGN_OR_RETURN(const ResultsFile file, ResultsFile::Open(request.matrix));
  ASSIGN_OR_RETURN(const size_t cluster, file.ChooseCluster(request.cluster));
  ASSIGN_OR_RETURN(const ClusterResult result, file.ReadCluster(cluster));
  ASSIGN_OR_RETURN(const MatrixStream stream,
                   file.StreamMatrix(cluster, kFullTextMatrix));
  const size_t entry_bytes = stream.wide ? sizeof(uint32_t) : sizeof(uint16_t);
  RETURN_IF_ERROR(CheckTreeFitsInMemory(
      stream.size, stream.size * stream.size * entry_bytes));
  ASSIGN_OR_RETURN(DistanceMatrix distances,
                   file.ReadRows(cluster, kFullTextMatrix, 0, stream.size));
  return LabeledMatrix{result.Ids(), distances.Visit([](auto& held) {
                         return AnyMatrix(std::move(held));
                       })};
}

absl::StatusOr<LabeledMatrix> ReadTreeInput(const TreeRequest& request) {
  const Path extension = request.matrix.extension();
  const bool stored = request.cluster || extension == ".h5" ||
                      extension == ".hdf5" ||
                      std::filesystem::is_directory(request.matrix);
  return stored ? ReadStoredMatrix(request)
                : ReadPhylipMatrix(request.matrix, CheckTreeFitsInMemory);
}

absl::StatusOr<FittedTree> FitRequestedTree(const TreeRequest& request,
                                            const LabeledMatrix& matrix) {
  ProgressBar bar;
  const ProgressFn progress = [&bar](double fraction) {
    bar.Update("fitting the tree", fraction);
    return absl::OkStatus();
  };
  if (request.user_tree.empty()) {
    return FitTree(matrix.distances, request.fit, progress, matrix.labels);
  }
  ASSIGN_OR_RETURN(const std::string text, ReadFile(request.user_tree));
  const absl::StatusOr<Tree> shape = ParseNewick(text, matrix.labels);
  RETURN_IF_ERROR(
      WithContext(shape.status(), Quoted(request.user_tree.string())));
  return FitLengths(matrix.distances, *shape, request.fit, progress);
}

void PrintFitQuality(const FitQuality& quality) {
  for (const auto& [name, value] :
       {std::pair("Sum of squares", quality.sum_of_squares),
        std::pair("Average percent standard deviation",
                  quality.average_percent_standard_deviation),
        std::pair("Percent deviation", quality.percent_deviation)}) {
    if (!std::isnan(value)) {
      std::cout << absl::StrFormat("%s = %.5f\n", name, value);
    }
  }
}

absl::Status RunTree(const TreeRequest& request) {
  ASSIGN_OR_RETURN(const auto staging, Staging::Create(request.out));
  RETURN_IF_ERROR(staging->CheckInput(request.matrix));
  RETURN_IF_ERROR(staging->CheckInput(request.user_tree));
  ASSIGN_OR_RETURN(const LabeledMatrix matrix, ReadTreeInput(request));
  const auto root =
      std::find(matrix.labels.begin(), matrix.labels.end(), request.root);
  if (request.root && root == matrix.labels.end()) {
    return absl::NotFoundError(absl::StrCat(
        "--root: the matrix has no row named ", Quoted(*request.root)));
  }
  ASSIGN_OR_RETURN(FittedTree fitted, FitRequestedTree(request, matrix));
  if (request.root) {
    fitted.tree = Reroot(fitted.tree, root - matrix.labels.begin());
  }
  RETURN_IF_ERROR(staging->Publish(FormatNewick(fitted.tree, matrix.labels)));
  PrintFitQuality(fitted.quality);
  return absl::OkStatus();
}

// Refuses, as wrong usage, a value that CheckFitOptions would.
CLI::Validator FitOptionCheck(double FitOptions::* option) {
  return {[option](const std::string& text) -> std::string {
            FitOptions options;
            if (!absl::SimpleAtod(text, &(options.*option))) {
              return absl::StrCat(Quoted(text), " is not a number");
            }
            return std::string(CheckFitOptions(options).message());
          },
          ""};
}

}  // namespace

void AddFitFlags(CLI::App& parser, FitOptions& options) {
  parser
      .add_option("--power", options.power,
                  "Divide a pair's squared error by its distance to this "
                  "power: 2 is Fitch-Margoliash, 0 is unweighted")
      ->check(FitOptionCheck(&FitOptions::power))
      ->capture_default_str();
  parser
      .add_option("--seed", options.seed,
                  "Start the tree search from another random order")
      ->capture_default_str();
  parser
      .add_option("--effort", options.effort,
                  "Multiply the rounds of tree search by this; 0 stops at the "
                  "first tree that no move improves")
      ->check(FitOptionCheck(&FitOptions::effort))
      ->capture_default_str();
}

Command AddTreeCommand(CLI::App& app) {
  const auto request = std::make_shared<TreeRequest>();
  CLI::App* parser = app.add_subcommand(
      "tree", "Fit a Fitch-Margoliash tree to a distance matrix");
  parser
      ->add_option("MATRIX", request->matrix,
                   "A PHYLIP distance file, or an .h5 file that docdyn wrote")
      ->required();
  AddDestinationFlags(*parser, "The Newick file to write", request->out);
  parser->add_option("--cluster", request->cluster,
                     "The cluster to take from an .h5 file that has several");
  parser->add_option("--user-tree", request->user_tree,
                     "Fit only the branch lengths of the tree in this Newick "
                     "file");
  parser->add_option("--root", request->root,
                     "Root the tree at the row with this name");
  AddFitFlags(*parser, request->fit);
  AddThreadsFlag(*parser, request->threads);
  parser->footer(
      "Examples:\n"
      "  docdyn tree infile --out tree.nwk\n"
      "  docdyn tree out/results.h5 --cluster milan --power 1 --out milan.nwk\n"
      "  docdyn tree infile --user-tree mine.nwk --out refitted.nwk");
  return {parser, [request] {
            absl::Status status;
            WithThreads(request->threads, [&] { status = RunTree(*request); });
            return status;
          }};
}

}  // namespace docdyn::cli
