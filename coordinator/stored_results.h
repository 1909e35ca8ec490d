#ifndef DOCDYN_COORDINATOR_STORED_RESULTS_H_
#define DOCDYN_COORDINATOR_STORED_RESULTS_H_

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/data_directory.h"
#include "rpc/result_calls.h"

namespace docdyn {

// A job's result files and their checksums. Damage is DATA_LOSS. Once the job
// has succeeded it is thread-safe.
class StoredResults {
 public:
  // With no `checksum`, the files are served as they are.
  StoredResults(JobFolder folder, std::optional<uint64_t> checksum)
      : folder_(std::move(folder)), checksum_(checksum) {}

  // Records the files as they are now, durably. It can be stopped.
  absl::Status Seal();
  // Stands for all of them, and belongs in the job's record.
  std::optional<uint64_t> checksum() const { return checksum_; }

  absl::Status ReadFiles(const v1::ReadFilesRequest& request,
                         Sink<v1::FileChunk> send) const;

  // Checks results.h5, showing each part to `go_on`. A large one is not read
  // again while its size and times stay the same.
  absl::Status CheckResultsFile(Sink<v1::FileChunk> go_on);

 private:
  using Stamp = std::array<int64_t, 3>;

  // Nothing for a file that is small, or cannot be examined.
  std::optional<Stamp> StampOfResultsFile() const;

  const JobFolder folder_;
  std::optional<uint64_t> checksum_;
  std::mutex mutex_;  // Guards `checked_`.
  std::optional<Stamp> checked_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_STORED_RESULTS_H_
