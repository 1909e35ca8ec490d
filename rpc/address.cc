#include "rpc/address.h"

#include <arpa/inet.h>

#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"

namespace docdyn {

absl::StatusOr<Address> Address::Parse(absl::string_view text) {
  const size_t colon = text.rfind(':');
  Address address = {.host = std::string(text.substr(0, colon))};
  const bool bracketed =
      absl::StartsWith(address.host, "[") && absl::EndsWith(address.host, "]");
  if (colon == absl::string_view::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > UINT16_MAX ||
      (absl::StrContains(address.host, ':') && !bracketed)) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(text), " is not HOST:PORT, such as ", kDefaultAddress));
  }
  return address;
}

std::string Address::ToString() const { return absl::StrCat(host, ":", port); }

bool Address::IsLoopback() const {
  in_addr ipv4;
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ipv4) == 1 &&
          ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace docdyn
