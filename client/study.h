#ifndef DOCDYN_CLIENT_STUDY_H_
#define DOCDYN_CLIENT_STUDY_H_

// What a study is given, wherever it runs.

#include <functional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/analysis/options.h"
#include "core/input/read_documents.h"
#include "docdyn/v1/job.pb.h"
#include "engine/messages.h"

namespace docdyn {

// Hands each document to its argument, as ReadDocuments does.
using DocumentSource = std::function<absl::Status(DocumentFn)>;

using ProgressObserver = std::function<void(const v1::Progress&)>;

struct Study {
  DocumentSource documents;
  AnalysisOptions options;
  // Stops once the documents are checked and the work is estimated.
  bool dry_run = false;
};

// Hands on the documents of `source` about a megabyte at a time. The last batch
// is marked, and is empty only if there are no documents.
absl::Status ForEachBatch(
    const DocumentSource& source,
    absl::FunctionRef<absl::Status(DocumentMessages, bool last)> consume);

}  // namespace docdyn

#endif  // DOCDYN_CLIENT_STUDY_H_
