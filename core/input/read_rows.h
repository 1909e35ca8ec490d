#ifndef DOCDYN_CORE_INPUT_READ_ROWS_H_
#define DOCDYN_CORE_INPUT_READ_ROWS_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/input/input_options.h"
#include "core/input/read_documents.h"
#include "core/input/record.h"

namespace docdyn {

// ReadDocuments for rows in memory. `rows` is called once, and hands each to
// its argument. They follow the rules of one file's rows, except that a path is
// never opened, and that a row with no id gets its number, from 1.
absl::Status ReadRows(absl::FunctionRef<absl::Status(RecordFn)> rows,
                      const InputOptions& options, DocumentFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_READ_ROWS_H_
