#ifndef DOCDYN_RPC_ADDRESS_H_
#define DOCDYN_RPC_ADDRESS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace docdyn {

inline constexpr char kDefaultAddress[] = "127.0.0.1:7460";

// Where a coordinator listens.
struct Address {
  // Reads "HOST:PORT", with an IPv6 host in brackets.
  static absl::StatusOr<Address> Parse(absl::string_view text);

  std::string ToString() const;

  // Whether only this machine can be reached there. A name other than
  // "localhost" never counts, as it may resolve to anything.
  bool IsLoopback() const;

  std::string host;
  int port = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_RPC_ADDRESS_H_
