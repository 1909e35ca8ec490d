#ifndef DOCDYN_CORE_OUTPUT_BULK_WRITER_H_
#define DOCDYN_CORE_OUTPUT_BULK_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/base/large_buffer.h"

namespace docdyn {

// Writes long runs of bytes into a file, past the page cache. They must reach
// the disk before the file is published in any case; filling fresh pages first
// can take longer than computing a matrix did, and counts against a container's
// memory.
class BulkWriter {
 public:
  // `file` must outlive the writer.
  explicit BulkWriter(const File& file) : file_(file) {}

  // Starts a run of `size` bytes, which are all written once they are appended.
  void Start(uint64_t offset, uint64_t size);
  absl::Status Append(absl::string_view bytes);

 private:
  absl::Status Stage(absl::string_view bytes);

  const File& file_;
  std::optional<File> direct_;  // The same file, if it takes direct writes.
  // One is filled while the other is written.
  LargeBuffer<char> stage_;
  LargeBuffer<char> outgoing_;
  size_t staged_ = 0;
  uint64_t offset_ = 0;  // Of the next byte to be appended.
  // The whole blocks of the run.
  uint64_t direct_begin_ = 0;
  uint64_t direct_end_ = 0;
  std::future<absl::Status> write_;  // Last, so that it ends first.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_BULK_WRITER_H_
