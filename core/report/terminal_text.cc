#include "core/report/terminal_text.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "core/base/message.h"

namespace docdyn {
namespace {

size_t CharacterCount(absl::string_view utf8) {
  return std::ranges::count_if(utf8, [](char c) { return !U8_IS_TRAIL(c); });
}

}  // namespace

std::string AlignColumns(const std::vector<TextRow>& rows,
                         size_t left_columns) {
  std::vector<size_t> widths(rows.front().size());
  for (const TextRow& row : absl::MakeSpan(rows).subspan(1)) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (row[i].empty()) continue;
      widths[i] = std::max(
          {widths[i], CharacterCount(row[i]), CharacterCount(rows[0][i])});
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - CharacterCount(row[i]), ' ');
      absl::StrAppend(
          &text, i < left_columns ? row[i] + padding : padding + row[i], "  ");
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

std::string SafeName(const std::string& name) {
  const std::string quoted = Quoted(name);
  return quoted.substr(1, quoted.size() - 2) == name ? name : quoted;
}

std::string Counted(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string TauText(double tau, int decimals) {
  if (std::isnan(tau)) return "-";
  std::string text = absl::StrFormat("%.*f", decimals, tau);
  if (text.find_first_not_of("-0.") == std::string::npos) {
    return std::string(absl::StripPrefix(text, "-"));
  }
  return text;
}

}  // namespace docdyn
