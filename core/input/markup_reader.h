#ifndef DOCDYN_CORE_INPUT_MARKUP_READER_H_
#define DOCDYN_CORE_INPUT_MARKUP_READER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

// Reads TREC's <DOC>, Reuters-21578's <REUTERS> and MEAD's <DOCSENT> elements.
// They are SGML with no usable DTD, which an XML parser would refuse.
absl::Status ReadMarkup(TextStream& stream, const InputOptions& options,
                        RecordFn consume);

// Whether the text starts with a tag and soon has one of those elements.
bool StartsWithMarkup(const TextStream& stream);

// Calls `consume` with the id of each document in a MEAD .cluster file.
absl::Status ReadMeadCluster(
    TextStream& stream,
    absl::FunctionRef<absl::Status(const std::string&)> consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_MARKUP_READER_H_
