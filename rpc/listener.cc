#include "rpc/listener.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// This machine's listening TCP sockets, by sock_diag(7). /proc/net/tcp has the
// same, but takes longer to read than a small job takes to run.
absl::StatusOr<std::vector<inet_diag_msg>> ListListeners(uint8_t family) {
  const auto failure = [](int error_number) {
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot tell whose coordinator listens there (",
        std::strerror(error_number), "); give its token with --token-file"));
  };
  const int kernel = socket(AF_NETLINK, SOCK_RAW, NETLINK_SOCK_DIAG);
  if (kernel < 0) return failure(errno);
  const absl::Cleanup close_socket = [kernel] { close(kernel); };
  const struct {
    nlmsghdr header;
    inet_diag_req_v2 query;
  } request = {.header = {.nlmsg_len = sizeof(request),
                          .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                          .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
               .query = {.sdiag_family = family,
                         .sdiag_protocol = IPPROTO_TCP,
                         .idiag_states = 1 << TCP_LISTEN}};
  if (send(kernel, &request, sizeof(request), 0) < 0) return failure(errno);

  std::vector<inet_diag_msg> listeners;
  alignas(nlmsghdr) std::array<char, 32768> buffer;
  while (true) {
    ssize_t size = recv(kernel, buffer.data(), buffer.size(), 0);
    if (size < 0) return failure(errno);
    for (auto* reply = reinterpret_cast<nlmsghdr*>(buffer.data());
         NLMSG_OK(reply, size); reply = NLMSG_NEXT(reply, size)) {
      if (reply->nlmsg_type == NLMSG_DONE) return listeners;
      if (reply->nlmsg_type == NLMSG_ERROR) {
        return failure(-static_cast<nlmsgerr*>(NLMSG_DATA(reply))->error);
      }
      listeners.push_back(*static_cast<inet_diag_msg*>(NLMSG_DATA(reply)));
    }
  }
}

}  // namespace

absl::Status CheckListenerIsOwn(int port) {
  absl::Status status = absl::UnavailableError("nothing listens there");
  for (const uint8_t family : {AF_INET, AF_INET6}) {
    ASSIGN_OR_RETURN(const auto listeners, ListListeners(family));
    for (const inet_diag_msg& listener : listeners) {
      if (ntohs(listener.id.idiag_sport) != port) continue;
      if (listener.idiag_uid != geteuid()) {
        return absl::PermissionDeniedError(absl::StrCat(
            "port ", port, " belongs to another user (uid ", listener.idiag_uid,
            "); to use their coordinator, give its token with --token-file"));
      }
      status = absl::OkStatus();
    }
  }
  return status;
}

}  // namespace docdyn
