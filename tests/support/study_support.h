#ifndef DOCDYN_TESTS_SUPPORT_STUDY_SUPPORT_H_
#define DOCDYN_TESTS_SUPPORT_STUDY_SUPPORT_H_

// What the tests of whole studies share.

#include <sys/resource.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/analysis/options.h"
#include "core/document/document.h"
#include "engine/messages.h"
#include "tests/support/support.h"

namespace docdyn {

// A cluster of `count` texts of about `words` words, an hour apart, each a
// rewrite of the one before. The name seeds it.
std::vector<Document> Rewrites(const std::string& cluster, int count,
                               int words);

// `clusters` small clusters named "small-N", and one of `large` texts of
// `words` words, named "large", which is sharded if it is large enough.
std::vector<Document> MixedStudy(int clusters, int large, int words = 150);

DocumentMessages Messages(const std::vector<Document>& documents);
std::string JsonLines(const std::vector<Document>& documents);
AnalysisOptions WithMethods(const std::vector<std::string>& names);

// Every file under `folder`, by relative path, as a digest of its contents.
std::map<std::string, std::string> FolderDigests(const Path& folder);

// Waits up to a minute for `condition`, and returns whether it came true.
bool Eventually(absl::FunctionRef<bool()> condition);

// While it lives, a process cannot write past `bytes` in any file, as if the
// disk were full. Process 0 is this one.
class FullDisk {
 public:
  explicit FullDisk(uint64_t bytes, pid_t process = 0);
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk();

 private:
  const pid_t process_;
  rlimit before_ = {};
};

// Points XDG_STATE_HOME at a new folder, so that generated tokens go there.
class PrivateHome : public TempFolder {
 public:
  PrivateHome();
};

}  // namespace docdyn

#endif  // DOCDYN_TESTS_SUPPORT_STUDY_SUPPORT_H_
