#ifndef DOCDYN_CORE_INPUT_BYTE_STREAM_H_
#define DOCDYN_CORE_INPUT_BYTE_STREAM_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/file.h"
#include "core/base/large_buffer.h"

namespace docdyn {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Writes to the start of `buffer`, and returns how much: 0 only at the end.
  virtual absl::StatusOr<size_t> Read(absl::Span<char> buffer) = 0;
};

// A window that slides over a source, and widens to hold what must be seen
// whole.
class ByteStream {
 public:
  // This many bytes beyond the window may be read, as simdjson requires.
  static constexpr size_t kPadding = 64;

  explicit ByteStream(std::unique_ptr<ByteSource> source);

  // Valid until the next Extend.
  absl::string_view window() const {
    return {buffer_.data() + begin_, end_ - begin_};
  }
  // Whether the window reaches the end of the source.
  bool at_end() const { return at_end_; }

  // At least doubles the window, or reaches the end; so parsing it afresh after
  // each call takes linear time in all.
  absl::Status Extend();
  void Consume(size_t bytes) { begin_ += bytes; }

 private:
  std::unique_ptr<ByteSource> source_;
  LargeBuffer<char> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  bool at_end_ = false;
};

// The contents of a file, or of standard input for "-", unpacked if gzipped and
// converted to UTF-8. A byte-order mark overrides `encoding`, and is left in.
// What is not valid in the encoding comes out as what is not valid in UTF-8.
absl::StatusOr<ByteStream> OpenAsUtf8(const Path& path,
                                      const std::string& encoding);

absl::Status CheckEncoding(const std::string& name);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_BYTE_STREAM_H_
