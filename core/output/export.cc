#include "core/output/export.h"

#include <fcntl.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/analyze.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/tree_svg.h"
#include "core/output/tsv.h"
#include "core/tree/newick.h"
#include "core/tree/newick_reader.h"
#include "core/tree/phylip_writer.h"

namespace docdyn {
namespace {

// The timeline, with each document's label and colour in place of its cluster.
absl::StatusOr<std::string> LabelTable(const ResultsFile& results,
                                       size_t cluster,
                                       const ClusterResult& result,
                                       absl::Span<const std::string> labels,
                                       const TimeColors& colors) {
  const ClusterTable& timeline = *FindTable(ClusterTables(), "timeline");
  std::vector<ColumnInfo> columns = ShownColumns(timeline, results.info());
  columns.front().name = "color";
  columns.insert(columns.begin(), {"label"});
  std::string text = TsvHeader(columns);
  const std::vector<uint32_t> order = timeline.order(result);
  auto document = order.begin();
  RETURN_IF_ERROR(ShowRows(
      timeline, results.info(), result, results.Originals(cluster, result),
      [&](absl::Span<const Value> row) {
        std::vector<Value> cells = {labels[*document],
                                    colors.of_document[*document]};
        cells.insert(cells.end(), row.begin() + 1, row.end());
        AppendTsvRow(cells, text);
        ++document;
        return absl::OkStatus();
      }));
  return text;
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
                   results.StreamMatrix(cluster, MatrixName(method.sentences)));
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
  ASSIGN_OR_RETURN(const ClusterResult result,
                   results.ReadAnalysedCluster(cluster));
  const std::vector<uint32_t> order = result.TimelineOrder();
  const TimeColors colors(result);
  std::vector<std::string> labels = result.Ids();
  for (int place = 0; const uint32_t index : order) {
    if (options.plain_labels) labels[index] = absl::StrCat("D", ++place);
  }
  ASSIGN_OR_RETURN(const std::string table,
                   LabelTable(results, cluster, result, labels, colors));

  if (options.format == ExportFormat::kPhylip) {
    RETURN_IF_ERROR(
        ExportMatrix(results, cluster, options.method, labels, path));
  } else {
    ASSIGN_OR_RETURN(const TreeFit fit,
                     result.FindTree(MethodName(options.method)));
    const Tree tree = result.TreeOf(fit.method);
    if (options.format == ExportFormat::kSvg) {
      return PublishFile(path, DrawTree(tree, order, labels, colors,
                                        TreeUnit(results.info().options)));
    }
    RETURN_IF_ERROR(PublishFile(path, FormatNewick(tree, labels)));
  }
  return PublishFile(*LabelTablePath(path, options.format), table);
}

absl::Status DrawNewickFile(const Path& source, const Path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(source));
  const absl::StatusOr<LabeledTree> read = ReadNewick(text);
  RETURN_IF_ERROR(WithContext(read.status(), Quoted(source.string())));
  std::vector<uint32_t> leaves(read->labels.size());
  std::iota(leaves.begin(), leaves.end(), 0);
  return PublishFile(path, DrawTree(read->tree, leaves, read->labels,
                                    TimeColors(leaves.size()), "Distance"));
}

}  // namespace docdyn
