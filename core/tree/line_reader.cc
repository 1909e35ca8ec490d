#include "core/tree/line_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace docdyn::phylip {

bool LineReader::Refill() {
  // Doubling keeps the work linear however long a line is.
  constexpr size_t kLeastBytes = size_t{1} << 18;
  const size_t kept = unread_.size();
  const size_t added =
      std::min<uint64_t>(std::max(kLeastBytes, kept), size_ - offset_);
  if (added == 0) return false;
  std::char_traits<char>::move(buffer_.data(), unread_.data(), kept);
  buffer_.resize(kept + added + kSlack);
  std::fill_n(buffer_.end() - kSlack, kSlack, ' ');
  status_ = file_.ReadAt(offset_, {buffer_.data() + kept, added});
  unread_ = {buffer_.data(), kept + added};
  if (offset_ == 0) {
    absl::ConsumePrefix(&unread_, "\xEF\xBB\xBF");
    if (!absl::StrContains(unread_, '\n')) line_break_ = '\r';
  }
  offset_ += added;
  return status_.ok();
}

bool LineReader::Next() {
  do {
    size_t end = unread_.find(line_break_);
    while (end == absl::string_view::npos && Refill())
      end = unread_.find(line_break_);
    if (!status_.ok() || unread_.empty()) return false;
    line_ = absl::StripTrailingAsciiWhitespace(unread_.substr(0, end));
    unread_.remove_prefix(std::min(end, unread_.size() - 1) + 1);
    ++number_;
  } while (line_.find_first_not_of(",;") == absl::string_view::npos);
  return true;
}

}  // namespace docdyn::phylip
