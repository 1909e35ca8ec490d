#ifndef DOCDYN_CORE_INPUT_TEXT_STREAM_H_
#define DOCDYN_CORE_INPUT_TEXT_STREAM_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/document/document.h"
#include "core/input/byte_stream.h"

namespace docdyn {

// The most that one document takes as written, where escapes can triple it.
inline constexpr size_t kMaxRecordBytes = 3 * kMaxTextBytes + 4'000'000;

// A ByteStream of valid UTF-8 that knows its place, and names it in errors.
class TextStream {
 public:
  // The window starts with the first 64 kB or so.
  static absl::StatusOr<TextStream> Open(const Path& path,
                                         const std::string& encoding);

  absl::string_view window() const { return bytes_.window().substr(0, size_); }
  bool at_end() const { return bytes_.at_end(); }

  // Fails if the window already holds kMaxRecordBytes.
  absl::Status Extend();
  void Consume(size_t bytes);

  // Consumes white space, and says whether anything follows it.
  absl::StatusOr<bool> SkipWhiteSpace();

  // The rest of the text.
  absl::StatusOr<std::string> ReadAll();

  const Path& path() const { return path_; }

  // The file, as messages name it.
  const std::string& name() const { return name_; }

  // The start of the window, such as "corpus.csv line 12".
  std::string Place() const;
  absl::Status Error(absl::string_view cause) const;

 private:
  TextStream(ByteStream bytes, Path path, std::string name,
             std::string encoding);

  // Adds the whole characters among the new bytes to the window.
  absl::Status Validate();

  ByteStream bytes_;
  Path path_;
  std::string name_;
  std::string encoding_;
  char line_end_;
  size_t size_ = 0;
  size_t line_ = 1;
};

// A path as messages name it: in quotes only if it needs them.
std::string DisplayName(const Path& path);

bool IsValidUtf8(absl::string_view text);

// Appends `text` with its Windows and old Mac line ends made plain.
void AppendWithPlainLineEnds(absl::string_view text, std::string& result);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TEXT_STREAM_H_
