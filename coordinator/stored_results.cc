#include "coordinator/stored_results.h"

#include <sys/stat.h>

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "core/base/digest.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "core/output/results_file.h"

namespace docdyn {

absl::Status StoredResults::Seal() {
  ASSIGN_OR_RETURN(auto files, ListResultFiles(folder_.results()));
  std::vector<uint64_t> checksums;
  RETURN_IF_ERROR(
      SendFiles(folder_.results(), files, {}, [&](const v1::FileChunk& chunk) {
        StopIfRequested();
        checksums.push_back(Checksum(chunk.data()));
        return absl::OkStatus();
      }));
  files.mutable_checksums()->Add(checksums.begin(), checksums.end());
  const std::string bytes = files.SerializeAsString();
  checksum_ = Checksum(bytes);
  checked_ = StampOfResultsFile();
  // This makes the name of the results' folder durable too.
  return PublishFile(folder_.result_list(), bytes);
}

absl::Status StoredResults::ReadFiles(const v1::ReadFilesRequest& request,
                                      Sink<v1::FileChunk> send) const {
  if (!checksum_) return ReadResults(folder_.results(), request, send);
  store::v1::ResultFiles files;
  const auto bytes = ReadFile(folder_.result_list());
  if (!bytes.ok() && !absl::IsNotFound(bytes.status())) return bytes.status();
  if (!bytes.ok() || Checksum(*bytes) != *checksum_ ||
      !files.ParseFromString(*bytes)) {
    return absl::DataLossError(
        "the stored results cannot be checked, as their results.pb is damaged "
        "or missing; restore it, or run the study again");
  }
  return SendFiles(folder_.results(), files, request, send);
}

absl::Status StoredResults::CheckResultsFile(Sink<v1::FileChunk> go_on) {
  if (!checksum_) return absl::OkStatus();
  const std::lock_guard lock(mutex_);
  const std::optional<Stamp> stamp = StampOfResultsFile();
  if (stamp && stamp == checked_) return absl::OkStatus();
  v1::ReadFilesRequest request;
  request.set_start_file(kResultsFileName);
  request.set_single_file(true);
  RETURN_IF_ERROR(ReadFiles(request, go_on));
  checked_ = stamp;
  return absl::OkStatus();
}

std::optional<StoredResults::Stamp> StoredResults::StampOfResultsFile() const {
  constexpr int64_t kSmallBytes = 8'000'000;
  struct stat facts{};
  if (stat((folder_.results() / kResultsFileName).c_str(), &facts) != 0 ||
      facts.st_size < kSmallBytes) {
    return std::nullopt;
  }
  return Stamp{facts.st_size,
               absl::ToUnixNanos(absl::TimeFromTimespec(facts.st_mtim)),
               absl::ToUnixNanos(absl::TimeFromTimespec(facts.st_ctim))};
}

}  // namespace docdyn
