#ifndef DOCDYN_CLIENT_CLI_REPLACEMENT_H_
#define DOCDYN_CLIENT_CLI_REPLACEMENT_H_

#include <utility>

#include "absl/status/status.h"
#include "client/cli/own_files.h"
#include "core/base/file.h"

namespace docdyn::cli {

// Replaces several files of a folder that may hold others too. No system call
// does that at once, so for as long as it lasts a notice stands among them: a
// folder that says that they are incomplete, and holds all that it takes to go
// back. The notice comes and goes by one rename.
class Replacement {
 public:
  // `draft` is where the notice lies when it does not stand, on the same disk.
  Replacement(Path folder, Path notice, Path draft)
      : folder_(std::move(folder)),
        notice_(std::move(notice)),
        draft_(std::move(draft)) {}

  // Creates the draft, which only its owner can enter.
  absl::Status Prepare() const;

  // Where the new files are to be written.
  Path new_files() const;

  // Takes away the folder's `earlier` files, and moves the `fresh` ones in from
  // new_files(), none more open to others than the one that it replaces. It
  // refuses to replace anything else, and after an error all is as it was.
  absl::Status Apply(const Inventory& earlier, const Inventory& fresh) const;

  // If a notice stands, puts the earlier files back, and makes it the draft.
  absl::Status Undo() const;

 private:
  absl::Status CheckWayIsClear(const Inventory& earlier,
                               const Inventory& fresh) const;
  absl::Status Swap(const Inventory& earlier, const Inventory& fresh) const;

  const Path folder_;
  const Path notice_;
  const Path draft_;
};

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_REPLACEMENT_H_
