#include "client/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "core/base/message.h"

namespace docdyn::cli {
namespace {

constexpr absl::Duration kQuietStart = absl::Seconds(1);
constexpr absl::Duration kBarInterval = absl::Milliseconds(100);
constexpr absl::Duration kLineInterval = absl::Seconds(10);
constexpr int kBarWidth = 20;
constexpr size_t kStageWidth = 36;
constexpr char kClearLine[] = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar()
    : terminal_(isatty(STDERR_FILENO) != 0),
      start_(absl::Now()),
      next_display_(start_ + (terminal_ ? kQuietStart : kLineInterval)) {}

ProgressBar::~ProgressBar() { Clear(); }

void ProgressBar::Clear() {
  if (shown_ && terminal_) std::fputs(kClearLine, stderr);
  shown_ = false;
}

void ProgressBar::Update(absl::string_view stage, double fraction) {
  const absl::Time now = absl::Now();
  if (fraction < last_fraction_ || last_fraction_ <= 0) {
    start_ = now;
    first_fraction_ = fraction;
  }
  last_fraction_ = fraction;
  if (now < next_display_) return;
  next_display_ = now + (terminal_ ? kBarInterval : kLineInterval);

  std::string line =
      absl::StrFormat("%3.0f%% %s", 100 * fraction,
                      terminal_ ? stage.substr(0, kStageWidth) : stage);
  if (fraction > first_fraction_ && fraction < 1) {
    const double left = absl::ToDoubleSeconds(now - start_) * (1 - fraction) /
                        (fraction - first_fraction_);
    absl::StrAppend(&line, ", ", FormatSeconds(std::max(left, 1.0)), " left");
  }
  if (terminal_) {
    const int filled = std::clamp<int>(fraction * kBarWidth, 0, kBarWidth);
    absl::FPrintF(stderr, "%s[%-*s] %s", kClearLine, kBarWidth,
                  std::string(filled, '#'), line);
  } else {
    absl::FPrintF(stderr, "%s\n", line);
  }
  shown_ = true;
}

}  // namespace docdyn::cli
