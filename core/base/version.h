#ifndef DOCDYN_CORE_BASE_VERSION_H_
#define DOCDYN_CORE_BASE_VERSION_H_

#include "absl/strings/string_view.h"

namespace docdyn {

// The release, such as "0.1.0".
absl::string_view Version();

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_VERSION_H_
