#ifndef DOCDYN_RPC_LISTENER_H_
#define DOCDYN_RPC_LISTENER_H_

#include "absl/status/status.h"

namespace docdyn {

// OK if this user, and no other, listens on `port` of this machine; UNAVAILABLE
// if nobody does; otherwise PERMISSION_DENIED. Anyone may take a free port, so
// this is asked before a token or a text is sent to one without TLS.
absl::Status CheckListenerIsOwn(int port);

}  // namespace docdyn

#endif  // DOCDYN_RPC_LISTENER_H_
