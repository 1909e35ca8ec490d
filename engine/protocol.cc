#include "engine/protocol.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/digest.h"
#include "core/base/version.h"
#include "core/text/tokenizer.h"

namespace docdyn {

std::string AlgorithmVersion() {
  return absl::StrCat(Version(), " (Unicode ", UnicodeVersion(), ", source ",
                      SourceDigest(), ")");
}

uint64_t ResultChecksum(const wire::TaskResult& result) {
  uint64_t checksum = result.task_id();
  for (const wire::TaskResult::Part& part : result.parts()) {
    checksum = Checksum(
        absl::StrCat(part.output(), "/", part.index(), "/", part.count()),
        Checksum(part.content(), checksum));
  }
  return checksum;
}

}  // namespace docdyn
