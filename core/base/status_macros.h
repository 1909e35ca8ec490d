#ifndef DOCDYN_CORE_BASE_STATUS_MACROS_H_
#define DOCDYN_CORE_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the enclosing function if `expression`, a status, is not OK.
#define RETURN_IF_ERROR(expression)                                     \
  do {                                                                  \
    if (absl::Status docdyn_status = (expression); !docdyn_status.ok()) \
      return docdyn_status;                                             \
  } while (false)

// Moves the value of `expression`, a StatusOr, into `target`, which may be a
// declaration; or returns its error from the enclosing function.
#define ASSIGN_OR_RETURN(target, expression) \
  DOCDYN_ASSIGN_OR_RETURN(DOCDYN_JOIN(status_or_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define DOCDYN_ASSIGN_OR_RETURN(holder, target, expression) \
  auto holder = (expression);                               \
  if (!holder.ok()) return std::move(holder).status();      \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)

#define DOCDYN_JOIN(a, b) DOCDYN_JOIN_EXPANDED(a, b)
#define DOCDYN_JOIN_EXPANDED(a, b) a##b

#endif  // DOCDYN_CORE_BASE_STATUS_MACROS_H_
