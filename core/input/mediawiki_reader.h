#ifndef DOCDYN_CORE_INPUT_MEDIAWIKI_READER_H_
#define DOCDYN_CORE_INPUT_MEDIAWIKI_READER_H_

#include "absl/status/status.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

// Reads a MediaWiki export or dump. Each page is a cluster of its revisions.
absl::Status ReadMediaWiki(TextStream& stream, const InputOptions& options,
                           RecordFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_MEDIAWIKI_READER_H_
