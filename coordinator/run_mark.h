#ifndef DOCDYN_COORDINATOR_RUN_MARK_H_
#define DOCDYN_COORDINATOR_RUN_MARK_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "coordinator/data_directory.h"
#include "core/base/file.h"

namespace docdyn {

// A file that says what the coordinator is doing for a job. It is left behind
// only if the coordinator dies.
class RunMark {
 public:
  // How often in a row the coordinator died at work on a job that got no
  // further. Dying while the job only waits does not count.
  struct Crashes {
    int count = 0;
    std::string stage;  // Of the last.
  };

  static Crashes Read(const JobFolder& folder);

  // `crashes` is the count so far.
  static absl::StatusOr<std::unique_ptr<RunMark>> Create(
      const JobFolder& folder, int crashes);
  ~RunMark();

  // `stage` is as in Progress.
  void Set(absl::string_view stage);

 private:
  RunMark(File file, std::string numbers);

  const File file_;
  const std::string numbers_;  // The count, and the journal's size.
  std::string stage_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_RUN_MARK_H_
