#ifndef DOCDYN_CORE_INPUT_TEI_READER_H_
#define DOCDYN_CORE_INPUT_TEI_READER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

// Whether a file that starts with this element is TEI.
bool IsTeiRoot(absl::string_view name);

// Reads a TEI document, or each one in a corpus. A text is what the source
// finally said, without its editor's notes and variants.
absl::Status ReadTei(TextStream& stream, const InputOptions& options,
                     RecordFn consume);

// Just the text, for a file that a manifest describes.
absl::StatusOr<std::string> ReadTeiText(TextStream& stream);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TEI_READER_H_
