#ifndef DOCDYN_CORE_TEXT_MARKUP_H_
#define DOCDYN_CORE_TEXT_MARKUP_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace docdyn {

// What a reader would see of `text`, which may be a page, a fragment of HTML or
// XML, or prose with the odd tag or entity; or nothing, if it has no markup.
std::optional<std::string> WithoutMarkup(absl::string_view text);

// Collects the text of HTML or TEI elements, with the breaks that they imply.
class TaggedText {
 public:
  // Call at both the start and the end of an element. `name` is in lower case.
  void AddTag(absl::string_view name, bool is_start);
  void AddText(absl::string_view text);

  // Joins what comes next to the last word, whatever white space lies between.
  void ContinueWord();

  // Has no white space at either end.
  std::string Take();

 private:
  void BreakLines(size_t count);

  std::string text_;
  size_t line_breaks_ = 0;  // Owed before the next text.
  bool skips_space_ = true;
  bool follows_element_ = false;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_MARKUP_H_
