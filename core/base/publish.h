#ifndef DOCDYN_CORE_BASE_PUBLISH_H_
#define DOCDYN_CORE_BASE_PUBLISH_H_

// Giving files their final names only once they are whole and on the disk.

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"

namespace docdyn {

// Syncs a file, or a folder with all that it holds.
absl::Status SyncAll(const Path& path);

// Syncs the folder that holds `path`, which makes its name durable.
absl::Status SyncName(const Path& path);

absl::Status Rename(const Path& from, const Path& to);

// Keeps out of the file `path` anyone whom `model` keeps out, by its mode, its
// group or its access control list.
absl::Status LimitAccess(const Path& path, const Path& model);

// Has `write` create a file at a temporary path beside `path`, then syncs it
// and renames it to `path`. After an error or a crash, `path` is as it was.
absl::Status PublishFile(const Path& path,
                         absl::FunctionRef<absl::Status(const Path&)> write);
absl::Status PublishFile(const Path& path, absl::string_view contents);

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_PUBLISH_H_
