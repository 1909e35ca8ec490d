#ifndef DOCDYN_CLIENT_CLI_PROGRESS_BAR_H_
#define DOCDYN_CLIENT_CLI_PROGRESS_BAR_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace docdyn::cli {

// Shows long work on standard error, with the time left: a bar on a terminal,
// and otherwise a line now and then. Quick work shows nothing.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Update(absl::string_view stage, double fraction);
  // Makes way for other output.
  void Clear();

 private:
  const bool terminal_;
  // The pace is measured from when the fraction last began to rise, as a job
  // may be joined late or wait for workers.
  absl::Time start_;
  double first_fraction_ = 0;
  double last_fraction_ = 0;
  absl::Time next_display_;
  bool shown_ = false;
};

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_PROGRESS_BAR_H_
