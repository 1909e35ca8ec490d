#ifndef DOCDYN_CLIENT_CLI_OWN_FILES_H_
#define DOCDYN_CLIENT_CLI_OWN_FILES_H_

// Telling the files that docdyn wrote, which --overwrite may replace, from the
// user's.

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/file.h"

namespace docdyn::cli {

// The hidden file in which a folder of results lists them.
inline constexpr char kInventoryName[] = ".docdyn-files";

// The checksum of each file, by its path within a folder.
using Inventory = std::map<std::string, uint64_t>;

absl::StatusOr<uint64_t> ChecksumFile(const Path& path);

// Whether `path` is a plain file, and no link, with that checksum.
bool HasChecksum(const Path& path, uint64_t checksum);

// Of every file in `folder`, at any depth.
absl::StatusOr<Inventory> TakeInventory(const Path& folder);

// These write and read the folder's kInventoryName.
absl::Status SaveInventory(const Path& folder, const Inventory& inventory);
absl::StatusOr<Inventory> LoadInventory(const Path& folder);

// The earlier results in `folder`, and their list. An error if one has been
// changed, since it is then the user's work.
absl::StatusOr<Inventory> FindOwnFiles(const Path& folder);

// A lone file has no list, so this goes by how it begins: whether it is empty,
// or of a kind that a command writes to --out.
bool IsOwnKindOfFile(const Path& path);

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_OWN_FILES_H_
