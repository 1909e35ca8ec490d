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

// kDetect if the extension says nothing, as ".txt" does not.
InputFormat FormatByExtension(const Path& path);

// Goes by the options, then by the extension, then by how the text starts.
InputFormat FindFormat(const Path& path, bool is_in_folder,
                       const TextStream& stream, const InputOptions& options);

// False for "-", which is standard input.
bool IsRegularFile(const Path& path);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_FILE_FORMAT_H_
