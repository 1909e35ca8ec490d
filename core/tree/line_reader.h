#ifndef DOCDYN_CORE_TREE_LINE_READER_H_
#define DOCDYN_CORE_TREE_LINE_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"

namespace docdyn::phylip {

// Reads a file's lines from its start through a small buffer, since a matrix
// as text may be several times larger than memory.
class LineReader {
 public:
  // This many bytes may be read past a line. The first is white space.
  static constexpr size_t kSlack = 8;

  // `file` must outlive the reader.
  LineReader(const File& file, uint64_t size) : file_(file), size_(size) {}

  // Moves to the next line that is neither blank nor a row of empty cells.
  // False at the end or on an error.
  bool Next();

  // Without its line break or a byte order mark. Valid until Next.
  absl::string_view line() const { return line_; }
  size_t number() const { return number_; }
  const absl::Status& status() const { return status_; }

 private:
  bool Refill();

  const File& file_;
  const uint64_t size_;
  uint64_t offset_ = 0;
  std::string buffer_;
  absl::string_view unread_;
  absl::string_view line_;
  size_t number_ = 0;
  char line_break_ = '\n';
  absl::Status status_;
};

}  // namespace docdyn::phylip

#endif  // DOCDYN_CORE_TREE_LINE_READER_H_
