#ifndef DOCDYN_CORE_INPUT_FILE_FORMAT_H_
#define DOCDYN_CORE_INPUT_FILE_FORMAT_H_

#include <string>

#include "absl/status/status.h"
#include "core/base/file.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

// `path` without any ".gz".
Path UnpackedName(const Path& path);

// Its extension then, in lower case and with the dot.
std::string ExtensionOf(const Path& path);

// Whether its extension is that of a table or of JSON.
bool MayBeManifest(const Path& path);

using RecordReader = absl::Status (*)(TextStream&, const InputOptions&,
                                      RecordFn);

// Goes by the options, then by the extension, then by how the text starts. Null
// for a file that is one text.
RecordReader FindReader(const TextStream& stream, bool is_in_folder,
                        const InputOptions& options);

// False for "-", which is standard input.
bool IsRegularFile(const Path& path);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_FILE_FORMAT_H_
