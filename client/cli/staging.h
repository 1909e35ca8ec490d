#ifndef DOCDYN_CLIENT_CLI_STAGING_H_
#define DOCDYN_CLIENT_CLI_STAGING_H_

#include <sys/types.h>

#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/cli/command.h"
#include "client/cli/interrupt.h"
#include "client/cli/own_files.h"
#include "client/cli/replacement.h"
#include "core/base/file.h"

namespace docdyn::cli {

// How every command writes to --out: into a hidden folder on the same disk,
// from which the files move once they are whole. The folder is removed however
// the command ends; after kill -9, by the next with the same destination.
class Staging {
 public:
  // Refuses a destination that is taken, unless --overwrite may replace it.
  // First it puts back any results that a killed command had moved aside.
  static absl::StatusOr<std::unique_ptr<Staging>> Create(
      const Destination& destination);
  // Refuses the same, but touches nothing.
  static absl::Status Check(const Destination& destination);
  ~Staging();

  // Refuses to read a file, or a folder's results.h5, that is to be replaced.
  absl::Status CheckInput(const Path& input) const;
  // `options`, with that check on every file that is read.
  InputOptions Guard(InputOptions options) const;

  // For working files.
  const Path& scratch() const { return scratch_; }
  // Where a study's files are to be written, and where any other is.
  Path results() const { return replacement_.new_files(); }
  Path file() const { return results() / destination_.path.filename(); }

  // Moves what was written to the destination, in place of all earlier results.
  // If it cannot, the error says where the new ones were left.
  absl::Status Publish();
  // Writes file() first.
  absl::Status Publish(absl::string_view contents);

 private:
  explicit Staging(Destination destination);

  absl::Status Lock();
  absl::Status Prepare();
  absl::Status MoveResults() const;
  void Discard();

  const Destination destination_;
  const Path folder_;  // The destination, or the folder that holds it.
  const Path hidden_;
  // Both lie in `hidden_`, and no other command has their names.
  const Path draft_;
  const Path scratch_;
  const Replacement replacement_;
  // The folders that this command created, the innermost first.
  std::vector<Path> made_;
  std::set<std::pair<dev_t, ino_t>> to_replace_;
  bool keep_results_ = false;
  std::optional<File> lock_;
  std::optional<OnInterrupt> on_interrupt_;
};

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_STAGING_H_
