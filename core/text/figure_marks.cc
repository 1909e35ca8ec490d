#include "core/text/figure_marks.h"

#include <unicode/uchar.h>

#include <string>

#include "absl/strings/strip.h"
#include "core/text/icu_support.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

// The usual form of a mark that has wide, small or Arabic ones.
UChar32 UsualMark(absl::string_view mark) {
  if (mark.size() == 1) return mark[0];
  switch (const UChar32 c = FirstCharacter(Fold(mark))) {
    case U'\u066B':  // The Arabic decimal separator.
    case U'·':
      return '.';
    case U'\u066C':  // The Arabic thousands separator.
    case U'’':
      return '\'';
    case U'\u2044':  // The fraction slash.
    case U'\u2215':
      return '/';
    case U'\u2010':  // Hyphens and short dashes, and the true minus sign.
    case U'\u2012':
    case U'\u2013':
    case U'\u2212':
      return '-';
    default:
      return c;
  }
}

// Removes up to four digits, which is enough to tell a group of three.
int TakeDigits(absl::string_view& text) {
  int count = 0;
  for (; count < 4 && u_isdigit(FirstCharacter(text)); ++count) {
    TakeCharacter(text);
  }
  return count;
}

// Whether a mark between `before` and `rest` stands where thousands are marked.
bool GroupsThousands(absl::string_view before, absl::string_view rest) {
  constexpr int kMostDigits = 30;
  int leading = 0;
  UChar32 c = 0;
  for (absl::string_view start = before; !start.empty() && leading <= 3;
       ++leading) {
    c = TakeLastCharacter(start);
    if (!u_isdigit(c)) break;
  }
  if (c == '.' || leading > 3 || (leading == 1 && before.back() == '0'))
    return false;
  // India groups all but the last three digits in twos.
  int digits = TakeDigits(rest);
  for (int i = 0; i < kMostDigits && digits == 2 && FirstCharacter(rest) == ',';
       ++i) {
    rest.remove_prefix(1);
    digits = TakeDigits(rest);
  }
  return digits == 3;
}

}  // namespace

std::optional<absl::string_view> MarkWithinFigure(absl::string_view before,
                                                  absl::string_view mark,
                                                  absl::string_view rest) {
  switch (UsualMark(mark)) {
    case '.':
      return ".";
    case ':':
      return ":";
    case '/':
      return "/";
    case ',':
      if (GroupsThousands(before, rest)) return "";
      // East Asia's wide comma is never a decimal mark.
      return mark == "," ? std::optional<absl::string_view>(".") : std::nullopt;
    case ' ':  // One that does not break, or a thin one.
    case '\'':
      if (GroupsThousands(before, rest)) return "";
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

std::optional<absl::string_view> MarkBeforeFigure(absl::string_view mark,
                                                  absl::string_view rest) {
  const auto skip = [&](bool is_wanted) {
    if (is_wanted) TakeCharacter(rest);
    return is_wanted;
  };
  // As in "-$5" and "-.5".
  bool is_next = !skip(u_charType(FirstCharacter(rest)) == U_CURRENCY_SYMBOL);
  is_next &= !skip(FirstCharacter(rest) == '.');
  if ((U_GET_GC_MASK(FirstCharacter(rest)) & U_GC_N_MASK) == 0) {
    return std::nullopt;
  }
  switch (UsualMark(mark)) {
    case '-':
      return "-";
    case '+':
      return "+";
    case U'±':
      return "±";
    default:
      if (mark == "." && is_next) return "0.";
      return std::nullopt;
  }
}

std::optional<absl::string_view> Comparison(absl::string_view mark,
                                            absl::string_view rest) {
  if (mark == "≤" || mark == "≦" || mark == "⩽") return "≤";
  if (mark == "≥" || mark == "≧" || mark == "⩾") return "≥";
  const bool is_less = mark == "<" || mark == "＜";
  if (!is_less && mark != ">" && mark != "＞") return std::nullopt;
  const bool or_equal = absl::ConsumePrefix(&rest, "=");
  absl::ConsumePrefix(&rest, "-") || absl::ConsumePrefix(&rest, "−");
  if (!MarkBeforeFigure("+", rest)) return std::nullopt;
  if (or_equal) return is_less ? "≤" : "≥";
  return is_less ? "<" : ">";
}

}  // namespace docdyn
