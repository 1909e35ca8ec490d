#ifndef DOCDYN_CORE_OUTPUT_EXPORT_H_
#define DOCDYN_CORE_OUTPUT_EXPORT_H_

// One cluster of a results file, in forms that other programs open.

#include <cstddef>
#include <optional>

#include "absl/status/status.h"
#include "core/analysis/method.h"
#include "core/base/file.h"
#include "core/output/results_file.h"

namespace docdyn {

enum class ExportFormat { kNewick, kPhylip, kSvg };

struct ExportOptions {
  ExportFormat format = ExportFormat::kNewick;
  // Whose tree or matrix: that of the full texts, or of summaries.
  Method method = *ParseMethod("tree");
  // Labels documents "D1", "D2"... in the timeline's order, in place of their
  // ids. Every Newick reader takes these, and they fit PHYLIP's ten columns.
  bool plain_labels = false;
};

// Where the table that describes the labels goes, if the format has one.
std::optional<Path> LabelTablePath(const Path& path, ExportFormat format);

// Publishes the file at `path`, and its table of labels.
absl::Status ExportCluster(const ResultsFile& results, size_t cluster,
                           const ExportOptions& options, const Path& path);

// Publishes a drawing of the tree in the Newick file `source`.
absl::Status DrawNewickFile(const Path& source, const Path& path);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_EXPORT_H_
