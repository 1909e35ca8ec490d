#ifndef DOCDYN_CORE_REPORT_TERMINAL_TEXT_H_
#define DOCDYN_CORE_REPORT_TERMINAL_TEXT_H_

// Pieces of the text that a run prints.

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace docdyn {

using TextRow = std::vector<std::string>;

// The first `left_columns` are aligned left and the others right. A column with
// nothing below its heading is left out.
std::string AlignColumns(const std::vector<TextRow>& rows,
                         size_t left_columns = 1);

// A user's name for something, in quotes only if it had to be made safe.
std::string SafeName(const std::string& name);

// Such as "1 cluster" or "2 clusters".
std::string Counted(size_t count, absl::string_view noun);

// "-" if it is not defined.
std::string TauText(double tau, int decimals = 2);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_TERMINAL_TEXT_H_
