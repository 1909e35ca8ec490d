#ifndef DOCDYN_RPC_ACCEPTING_H_
#define DOCDYN_RPC_ACCEPTING_H_

#include <CLI/App.hpp>
#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"

namespace docdyn {

// Accepts the values of a flag for which `check` is OK.
inline CLI::Validator Accepting(
    std::function<absl::Status(const std::string&)> check) {
  return {[check = std::move(check)](std::string& value) {
            return std::string(check(value).message());
          },
          ""};
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_ACCEPTING_H_
