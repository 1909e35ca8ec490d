#ifndef DOCDYN_CORE_INPUT_NEWS_EXPORT_READER_H_
#define DOCDYN_CORE_INPUT_NEWS_EXPORT_READER_H_

#include "absl/status/status.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

// Whether a plain text is many articles, as a news database exports them.
bool IsNewsExport(const TextStream& stream);

// Reads the articles of a LexisNexis export, each of which is under a line such
// as "1 of 6 DOCUMENTS". Other exports are refused, lest they pass for one
// text.
absl::Status ReadNewsExport(TextStream& stream, const InputOptions& options,
                            RecordFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_NEWS_EXPORT_READER_H_
