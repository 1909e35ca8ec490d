#include "core/base/version.h"

namespace docdyn {

absl::string_view Version() { return DOCDYN_VERSION; }

}  // namespace docdyn
