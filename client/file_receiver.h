#ifndef DOCDYN_CLIENT_FILE_RECEIVER_H_
#define DOCDYN_CLIENT_FILE_RECEIVER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "core/base/file.h"
#include "docdyn/v1/job_service.pb.h"

namespace docdyn {

// Writes the chunks of ReadFiles into a folder. It trusts the sender with the
// contents of that folder and nothing more.
class FileReceiver {
 public:
  explicit FileReceiver(Path folder) : folder_(std::move(folder)) {}

  // A path that leaves the folder, or a chunk out of order, is DATA_LOSS.
  absl::Status Receive(const v1::FileChunk& chunk);

  // Where an interrupted download goes on.
  const std::string& file() const { return name_; }
  uint64_t offset() const { return offset_; }

 private:
  absl::Status Begin(const std::string& name);

  const Path folder_;
  std::string name_;
  std::optional<File> file_;
  uint64_t offset_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CLIENT_FILE_RECEIVER_H_
