#ifndef DOCDYN_CORE_BASE_DIGEST_H_
#define DOCDYN_CORE_BASE_DIGEST_H_

// Checksums and content names (XXH3). They guard against accidents, not
// forgery, and are the same on every machine.

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace docdyn {

uint64_t Checksum(absl::string_view bytes, uint64_t seed = 0);

// 128 bits, as 32 hexadecimal digits.
std::string Digest(absl::string_view bytes);

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_DIGEST_H_
