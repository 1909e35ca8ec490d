#ifndef DOCDYN_CORE_TEXT_FIGURE_MARKS_H_
#define DOCDYN_CORE_TEXT_FIGURE_MARKS_H_

#include <optional>

#include "absl/strings/string_view.h"

namespace docdyn {

// What punctuation means where it touches a figure. In each function `mark` is
// one character, and `rest` is the text after it.

// How a figure spells `mark` between two of its digits: "." for any decimal
// mark, and "" for one that groups thousands. Nothing if the digits are of two
// figures, as in "10-20". `before` is the word so far.
std::optional<absl::string_view> MarkWithinFigure(absl::string_view before,
                                                  absl::string_view mark,
                                                  absl::string_view rest);

// How a figure spells `mark` at its start: "-", "+", "±", or "0." for a bare
// decimal point. Nothing if no figure starts with it.
std::optional<absl::string_view> MarkBeforeFigure(absl::string_view mark,
                                                  absl::string_view rest);

// The word for `mark` if it compares: "≤" or "≥" anywhere, and "<" or ">"
// directly before a figure.
std::optional<absl::string_view> Comparison(absl::string_view mark,
                                            absl::string_view rest);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_FIGURE_MARKS_H_
