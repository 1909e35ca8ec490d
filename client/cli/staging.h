#ifndef DOCDYN_CLIENT_CLI_STAGING_H_
#define DOCDYN_CLIENT_CLI_STAGING_H_

#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "client/cli/command.h"
#include "client/cli/interrupt.h"
#include "core/base/file.h"

namespace docdyn::cli {

// A hidden folder in which results are written before they get their names. It
// lies on their disk, and is removed however the command ends; after kill -9,
// by the next command with the same destination.
class Staging {
 public:
  enum class Kind {
    kFolder,  // All of a study's files.
    kFile,    // Its results.h5 alone.
  };

  // Refuses a destination that holds anything, unless it may be overwritten.
  static absl::StatusOr<std::unique_ptr<Staging>> Create(
      const Destination& destination, Kind kind);
  ~Staging();

  const Path& scratch() const { return scratch_; }
  Path results() const { return scratch_ / "results"; }

  // Moves results() to the destination. In a folder they replace all earlier
  // results, and leave other files alone.
  absl::Status Publish() const;

 private:
  Staging(Path destination, Kind kind);

  absl::Status Claim();
  absl::Status MoveResults() const;
  void Discard() const;

  const Path destination_;
  const Kind kind_;
  const Path scratch_;
  bool made_destination_ = false;
  std::optional<File> lock_;
  std::optional<OnInterrupt> on_interrupt_;
};

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_STAGING_H_
