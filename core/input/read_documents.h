#ifndef DOCDYN_CORE_INPUT_READ_DOCUMENTS_H_
#define DOCDYN_CORE_INPUT_READ_DOCUMENTS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/document/document.h"
#include "core/input/input_options.h"

namespace docdyn {

using DocumentFn = absl::FunctionRef<absl::Status(Document)>;

// Hands each document of `inputs` (files, folders, or "-" for standard input)
// to `consume`, without holding them all. Every document has a cluster, an id
// and an origin; their order is not always that of the input. Stops at the
// first error; its own name the file, the line and the cause.
absl::Status ReadDocuments(absl::Span<const std::string> inputs,
                           const InputOptions& options, DocumentFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_READ_DOCUMENTS_H_
