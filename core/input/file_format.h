#ifndef DOCDYN_CORE_INPUT_FILE_FORMAT_H_
#define DOCDYN_CORE_INPUT_FILE_FORMAT_H_

#include <string>

#include "core/base/file.h"
#include "core/input/input_options.h"
#include "core/input/text_stream.h"

namespace docdyn {

// `path` without any ".gz".
Path UnpackedName(const Path& path);

// Its extension then, in lower case and with the dot.
std::string ExtensionOf(const Path& path);

// Goes by the options, then by the extension, then by how the text starts.
InputFormat FindFormat(const Path& path, const TextStream& stream,
                       const InputOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_FILE_FORMAT_H_
