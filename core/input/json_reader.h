#ifndef DOCDYN_CORE_INPUT_JSON_READER_H_
#define DOCDYN_CORE_INPUT_JSON_READER_H_

#include "absl/status/status.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

inline constexpr int kMaxJsonDepth = 64;

// Reads JSON objects, one after another or in arrays, however they are spread
// over lines. The members of an inner object get names such as "meta.date".
// An object that is no document, but holds documents, gives those.
absl::Status ReadJson(TextStream& stream, const InputOptions& options,
                      RecordFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_JSON_READER_H_
