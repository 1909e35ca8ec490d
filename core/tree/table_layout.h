#ifndef DOCDYN_CORE_TREE_TABLE_LAYOUT_H_
#define DOCDYN_CORE_TREE_TABLE_LAYOUT_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/tree/line_reader.h"

namespace docdyn::phylip {

// A matrix as spreadsheets, R and pandas save one: a line of names, and then
// rows that each start with theirs.
struct TableLayout {
  // Nothing unless the rest of `lines` is such a table, whose rows and columns
  // have the same names in the same order.
  static std::optional<TableLayout> Find(LineReader& lines);

  // Removes a row's name from the start of `line`, and returns it.
  std::string TakeName(absl::string_view& line) const;

  // The cells after the name, as PHYLIP would write them.
  void Respell(absl::string_view cells, std::string& distances) const;

  char separator = ' ';
  size_t size = 0;
};

}  // namespace docdyn::phylip

#endif  // DOCDYN_CORE_TREE_TABLE_LAYOUT_H_
