#include "core/text/plain_text.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "core/text/broken_words.h"
#include "core/text/markup.h"

namespace docdyn {

PlainText::PlainText(absl::string_view text, Tokenizer tokenizer)
    : original_(text) {
  if (tokenizer == Tokenizer::kWhitespace) return;
  // Feeds and databases escape markup that may itself be escaped.
  constexpr int kMostLayers = 4;
  for (int layer = 0; layer < kMostLayers; ++layer) {
    std::optional<std::string> bare = WithoutMarkup(view());
    if (!bare) break;
    changed_ = std::move(bare);
  }
  if (std::optional<std::string> joined = WithWholeWords(view())) {
    changed_ = std::move(joined);
  }
}

bool PlainText::MayChange(absl::string_view piece) {
  bool has_ampersand = false;
  for (const char c : piece) {
    if (c > '<') continue;
    if (c == '<' || (c == ';' && has_ampersand)) return true;
    has_ampersand |= c == '&';
  }
  const char last = piece.back();
  return (last == '-' || last == '=' || !absl::ascii_isascii(last)) &&
         EndsAsBrokenWord(piece);
}

}  // namespace docdyn
