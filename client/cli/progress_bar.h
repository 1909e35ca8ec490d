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

 private:
  const bool terminal_;
  const absl::Time start_;
  absl::Time next_display_;
  // The pace is measured from the first update, as a job may be joined late.
  double first_fraction_ = -1;
  bool shown_ = false;
};

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_PROGRESS_BAR_H_
