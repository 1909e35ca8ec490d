#ifndef DOCDYN_CORE_OUTPUT_HDF5_SINK_H_
#define DOCDYN_CORE_OUTPUT_HDF5_SINK_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/output/hdf5.h"

namespace docdyn::hdf5 {

// The file under a new HDF5 file. After a failed write, HDF5 loses errors,
// cannot close the file, and may crash later. So it is never told of one: the
// error is kept here for the caller, who checks it after each small step, and
// what HDF5 writes from then on goes to memory. It takes no file lock either,
// which some network file systems refuse.
class Sink {
 public:
  explicit Sink(File file) : file_(std::move(file)) {}
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  // Call once. The sink must outlive the result and all that is opened from it.
  absl::StatusOr<Handle> CreateFile();

  // For writing a reserved matrix, without holding HDF5's global lock.
  const File& file() const { return file_; }

  // The first error.
  const absl::Status& status() const { return status_; }

 private:
  struct Driver;

  absl::Status Read(uint64_t offset, absl::Span<char> buffer) const;
  void Write(uint64_t offset, absl::string_view bytes);

  File file_;
  absl::Status status_;
  uint64_t size_ = 0;  // As far as HDF5 has allocated.
  std::vector<std::pair<uint64_t, std::string>> unwritten_;
};

}  // namespace docdyn::hdf5

#endif  // DOCDYN_CORE_OUTPUT_HDF5_SINK_H_
