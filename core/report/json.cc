#include "core/report/json.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/time/time.h"

namespace docdyn {

Json Json::String(absl::string_view text) {
  Json json;
  json.text_.reserve(text.size() + 2);
  json.Write(text);
  return json;
}

char Json::Reopen() {
  const char closer = text_.back();
  text_.pop_back();
  if (text_.back() != '[' && text_.back() != '{') text_ += ',';
  return closer;
}

void Json::Write(absl::string_view text) {
  const auto needs_escape = [](unsigned char c) {
    return c == '"' || c == '\\' || c == '<' || c < ' ';
  };
  text_ += '"';
  for (const char* next = text.begin();; ++next) {
    const char* const plain = next;
    next = std::find_if(plain, text.end(), needs_escape);
    text_.append(plain, next);
    if (next == text.end()) break;
    if (*next == '"' || *next == '\\') {
      text_ += {'\\', *next};
    } else if (*next == '\n') {
      text_ += "\\n";
    } else {
      absl::StrAppend(&text_, "\\u", absl::Hex(*next, absl::kZeroPad4));
    }
  }
  text_ += '"';
}

void Json::Write(const Timestamp& time) {
  const int64_t length = time.end() == absl::InfiniteFuture()
                             ? 0
                             : absl::ToInt64Seconds(time.end() - time.start);
  Write(Array(FormatTimestamp(time), absl::ToUnixSeconds(time.start), length,
              time.utc_offset));
}

void Json::Write(double number) {
  if (std::isfinite(number)) {
    absl::StrAppend(&text_, number);
  } else {
    text_ += "null";
  }
}

}  // namespace docdyn
