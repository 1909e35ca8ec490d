#ifndef DOCDYN_CORE_INPUT_TABLE_READER_H_
#define DOCDYN_CORE_INPUT_TABLE_READER_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

// Reads CSV or TSV. The header is the early row that names the most fields, and
// the separator is the comma, semicolon, tab or bar under which it does so.
// Rows above it, and blank ones, are skipped.
absl::Status ReadTable(TextStream& stream, const InputOptions& options,
                       RecordFn consume);

// Whether the first line is a header that names a text and some other field.
bool StartsWithHeader(const TextStream& stream, const InputOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TABLE_READER_H_
