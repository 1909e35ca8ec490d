#include "core/output/export.h"

#include <fcntl.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/analyze.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/document_columns.h"
#include "core/output/tree_svg.h"
#include "core/output/tsv.h"
#include "core/tree/newick.h"
#include "core/tree/phylip_writer.h"

namespace docdyn {
namespace {

absl::StatusOr<const Tree*> FindTree(const ClusterResult& result,
                                     Method method) {
  const auto found =
      std::ranges::find(result.trees, method, &MethodTree::method);
  if (found != result.trees.end()) return &found->fit.tree;
  return absl::NotFoundError(absl::StrCat("cluster ", Quoted(result.name),
                                          " has no tree from the method ",
                                          MethodName(method)));
}

absl::Status ExportMatrix(const ResultsFile& results, size_t cluster,
                          Method method, absl::Span<const std::string> labels,
                          const Path& path) {
  for (const std::string& label : labels) {
    if (std::ranges::any_of(label, absl::ascii_isspace)) {
      return absl::InvalidArgumentError(
          absl::StrCat("a PHYLIP name cannot hold the white space in ",
                       Quoted(label), "; use --plain-labels"));
    }
  }
  ASSIGN_OR_RETURN(const MatrixStream matrix,
                   results.StreamMatrix(cluster, MatrixName(method)));
  return PublishFile(path, [&](const Path& partial) {
    ASSIGN_OR_RETURN(const File file,
                     File::Open(partial, O_WRONLY | O_CREAT | O_TRUNC));
    return WritePhylipMatrix(matrix, labels, [&](absl::string_view piece) {
      return file.Write(piece);
    });
  });
}

}  // namespace

std::optional<Path> LabelTablePath(const Path& path, ExportFormat format) {
  if (format == ExportFormat::kSvg) return std::nullopt;
  return path.string() + ".tsv";
}

absl::Status ExportCluster(const ResultsFile& results, size_t cluster,
                           const ExportOptions& options, const Path& path) {
  ASSIGN_OR_RETURN(ClusterResult result, results.ReadAnalysedCluster(cluster));
  const std::vector<uint32_t> order = TimelineOrder(result);
  const TimeColors colors(result);
  std::vector<std::string> labels = DocumentIds(result);
  Tsv table;
  table.Row("label", "color", DocumentColumns(results.info()));
  for (int place = 0; const uint32_t index : order) {
    if (options.plain_labels) labels[index] = absl::StrCat("D", ++place);
    table.Cells(labels[index], colors.of_document[index]);
    AddDocumentRow(results.info(), result, index, table);
  }

  if (options.format == ExportFormat::kPhylip) {
    RETURN_IF_ERROR(
        ExportMatrix(results, cluster, options.method, labels, path));
  } else {
    ASSIGN_OR_RETURN(const Tree* tree, FindTree(result, options.method));
    if (options.format == ExportFormat::kSvg) {
      for (const uint32_t i : order)
        result.documents[i].metadata.id = labels[i];
      return PublishFile(
          path, DrawTree(result, *tree, order, colors,
                         {.normalized = results.info().options.normalize}));
    }
    RETURN_IF_ERROR(PublishFile(path, FormatNewick(*tree, labels)));
  }
  return PublishFile(*LabelTablePath(path, options.format), table.text());
}

}  // namespace docdyn
