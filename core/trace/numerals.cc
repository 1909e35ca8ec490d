#include "core/trace/numerals.h"

#include <unicode/uchar.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/text/icu_support.h"

namespace docdyn::tracing {
namespace {

// With ASCII digits, and a plain slash in a fraction.
std::string AsciiNumeral(absl::string_view numeral) {
  std::string ascii;
  while (!numeral.empty()) {
    const UChar32 c = TakeCharacter(numeral);
    const int digit = u_charDigitValue(c);
    ascii += static_cast<char>(digit >= 0 ? '0' + digit : c < 0x80 ? c : '/');
  }
  return ascii;
}

std::optional<double> ParseFraction(absl::string_view numeral) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(numeral, absl::MaxSplits('/', 1));
  int above = 0;
  int below = 0;
  // Others, such as 9/11, are more likely dates.
  if (!absl::SimpleAtoi(parts.first, &above) ||
      !absl::SimpleAtoi(parts.second, &below) || above >= below ||
      (below > 10 && below != 16 && below != 32)) {
    return std::nullopt;
  }
  return 1.0 * above / below;
}

}  // namespace

std::optional<double> ParseNumeral(absl::string_view text, bool decimal_comma) {
  const std::string numeral = AsciiNumeral(text);
  if (numeral.size() > 24 || absl::StrContains(numeral, ':')) return {};
  if (absl::StrContains(numeral, '/')) return ParseFraction(numeral);
  const std::vector<absl::string_view> groups =
      absl::StrSplit(numeral, absl::ByAnyChar(".,'"));
  std::string plain(groups[0]);
  for (size_t i = 1; i < groups.size(); ++i) {
    const char mark = groups[i].data()[-1];
    const bool is_last = i + 1 == groups.size();
    const bool like_first = mark == numeral[groups[0].size()];
    const bool may_group = groups[0].size() <= 3 && numeral[0] != '0' &&
                           groups[i].size() >= (is_last ? 3 : 2) &&
                           groups[i].size() <= 3 && like_first;
    const bool is_point =
        !may_group || (groups.size() == 2 && mark == ".,"[decimal_comma]);
    if (is_point && (!is_last || (i > 1 && like_first))) return std::nullopt;
    absl::StrAppend(&plain, is_point ? "." : "", groups[i]);
  }
  double value = 0;
  if (!absl::SimpleAtod(plain, &value)) return std::nullopt;
  return value;
}

}  // namespace docdyn::tracing
