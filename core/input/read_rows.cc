#include "core/input/read_rows.h"

#include <utility>

#include "core/base/status_macros.h"
#include "core/input/document_builder.h"
#include "core/input/document_sink.h"

namespace docdyn {

absl::Status ReadRows(absl::FunctionRef<absl::Status(RecordFn)> rows,
                      const InputOptions& options, DocumentFn consume) {
  InputOptions without_paths = options;
  without_paths.opens_paths = false;
  DocumentSink sink(without_paths, consume);
  const auto load = [](absl::string_view, Document&) {
    return absl::InternalError("rows in memory have no paths");
  };
  const auto emit = [&](Document document) {
    Metadata& metadata = document.metadata;
    if (document.cluster.empty()) document.cluster = kDefaultCluster;
    if (metadata.id.empty()) {
      metadata.id = std::move(metadata.extra.extract(kRowField).mapped());
    }
    return sink.Add(std::move(document));
  };
  DocumentBuilder builder(without_paths, sink.survey(), load, emit);
  RETURN_IF_ERROR(rows([&](const Record& row) { return builder.Add(row); }));
  RETURN_IF_ERROR(builder.Finish());
  return sink.Finish();
}

}  // namespace docdyn
