#ifndef DOCDYN_RPC_TOKEN_H_
#define DOCDYN_RPC_TOKEN_H_

// The secrets that let clients and workers in.

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"

namespace docdyn {

// Each has a token of its own, which opens only its own service.
enum class Role { kClient, kWorker };

// The metadata that carries a token, and what comes before the token in it.
inline constexpr char kAuthorizationKey[] = "authorization";
inline constexpr char kBearerPrefix[] = "Bearer ";

// "client" or "worker".
absl::string_view RoleName(Role role);

// The token in `file` or, if that is empty, in DOCDYN_CLIENT_TOKEN or
// DOCDYN_WORKER_TOKEN. Empty if the user gave none.
absl::StatusOr<std::string> GivenToken(Role role, const Path& file);

// The token that this user's programs share on loopback, made on first use.
// A file that others can read is refused.
absl::StatusOr<std::string> OwnToken(Role role);

// Takes the same time wherever the two differ.
bool TokensMatch(absl::string_view expected, absl::string_view offered);

// 128 unguessable bits, as 32 hexadecimal digits.
std::string RandomName();

}  // namespace docdyn

#endif  // DOCDYN_RPC_TOKEN_H_
