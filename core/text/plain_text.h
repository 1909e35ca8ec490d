#ifndef DOCDYN_CORE_TEXT_PLAIN_TEXT_H_
#define DOCDYN_CORE_TEXT_PLAIN_TEXT_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/text/tokenizer.h"

namespace docdyn {

// A text as its reader sees it: without markup, with line breaks around its
// blocks, and with the words that line ends broke made whole. Words, sentences
// and quotations are all taken from this form.
class PlainText {
 public:
  // `text` is UTF-8 and must outlive this, since it is copied only if it has to
  // change. Under Tokenizer::kWhitespace it never does.
  PlainText(absl::string_view text, Tokenizer tokenizer);

  // Valid until this is moved or destroyed.
  absl::string_view view() const { return changed_ ? *changed_ : original_; }
  bool is_changed() const { return changed_.has_value(); }

  // A text can change only if this holds for one of the pieces into which ASCII
  // white space cuts it.
  static bool MayChange(absl::string_view piece);

 private:
  absl::string_view original_;
  std::optional<std::string> changed_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_PLAIN_TEXT_H_
