#include "core/report/json.h"

#include <cmath>

#include "absl/strings/str_format.h"

namespace docdyn {

char Json::Reopen() {
  const char closer = text_.back();
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  return closer;
}

void Json::Write(absl::string_view text) {
  text_ += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      text_ += {'\\', c};
    } else if (c == '\n') {
      text_ += "\\n";
    } else if (c == '<' || static_cast<unsigned char>(c) < ' ') {
      absl::StrAppend(&text_, "\\u", absl::Hex(c, absl::kZeroPad4));
    } else {
      text_ += c;
    }
  }
  text_ += '"';
}

void Json::Write(double number) {
  if (std::isfinite(number)) {
    absl::StrAppendFormat(&text_, "%.6g", number);
  } else {
    text_ += "null";
  }
}

}  // namespace docdyn
