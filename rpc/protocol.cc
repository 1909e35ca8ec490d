#include "rpc/protocol.h"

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
  for (const std::string& part : result.parts()) {
    checksum = Checksum(part, checksum);
  }
  return checksum;
}

}  // namespace docdyn
