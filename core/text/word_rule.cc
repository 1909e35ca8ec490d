#include "core/text/word_rule.h"

#include <unicode/brkiter.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "core/text/icu_support.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

// The part that a character plays in the `words` rule.
enum class Role : uint8_t {
  kUnknown,
  kSeparator,
  kDropped,
  kDotOrHyphen,  // Dropped, but two in a row are an ellipsis or a dash.
  kMark,         // Belongs to the character before it.
  // A word is made of characters with just one of the roles below.
  kLetter,
  kKatakana,
  kUnspaced,  // Thai, Lao, Khmer or Burmese, which a dictionary must divide.
  kWholeWord,
};

Role RoleOfPunctuation(UChar32 c) {
  const int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  // No space follows East Asian punctuation.
  if (width == U_EA_WIDE || width == U_EA_FULLWIDTH ||
      width == U_EA_HALFWIDTH) {
    return Role::kSeparator;
  }
  if (c == '.' || u_hasBinaryProperty(c, UCHAR_HYPHEN)) {
    return Role::kDotOrHyphen;
  }
  if (c < 0x80) return Role::kDropped;
  // Long dashes, ellipses, and the word dividers of Tibetan, Ethiopic and such.
  const int line_break = u_getIntPropertyValue(c, UCHAR_LINE_BREAK);
  return u_charType(c) == U_DASH_PUNCTUATION ||
                 line_break == U_LB_INSEPARABLE ||
                 line_break == U_LB_BREAK_AFTER
             ? Role::kSeparator
             : Role::kDropped;
}

// For ASCII this uses only properties that are compiled into ICU's code.
Role LookUpRole(UChar32 c) {
  constexpr UChar32 kZeroWidthSpace = 0x200B;
  constexpr UChar32 kLetterApostrophe = 0x02BC;
  const uint32_t category = U_GET_GC_MASK(c);
  if ((category & (U_GC_Z_MASK | U_GC_CC_MASK)) != 0 || c == kZeroWidthSpace) {
    return Role::kSeparator;
  }
  if (c == kLetterApostrophe) return Role::kDropped;
  if ((category & U_GC_CF_MASK) != 0) return Role::kMark;
  const int word_break = u_getIntPropertyValue(c, UCHAR_WORD_BREAK);
  if (word_break == U_WB_EXTEND) return Role::kMark;
  if ((category & (U_GC_P_MASK | U_GC_S_MASK)) != 0) {
    return c >= 0x80 && u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION)
               ? Role::kWholeWord
               : RoleOfPunctuation(c);
  }
  if (word_break == U_WB_KATAKANA) return Role::kKatakana;
  // A dictionary would let one changed character redraw the words around it.
  if (uscript_hasScript(c, USCRIPT_HAN) ||
      uscript_hasScript(c, USCRIPT_HIRAGANA)) {
    return Role::kWholeWord;
  }
  return u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT
             ? Role::kUnspaced
             : Role::kLetter;
}

inline Role RoleOf(UChar32 c) {
  static std::array<std::atomic<Role>, 0x10000> known;
  if (c >= std::ssize(known)) return LookUpRole(c);
  Role role = known[c].load(std::memory_order_relaxed);
  if (role == Role::kUnknown) {
    role = LookUpRole(c);
    known[c].store(role, std::memory_order_relaxed);
  }
  return role;
}

void SplitByDictionary(absl::string_view text, WordFn emit) {
  UErrorCode error = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
  const icu::LocalUTextPointer source(
      utext_openUTF8(nullptr, text.data(), text.size(), &error));
  CheckIcu(error);
  breaks->setText(source.getAlias(), error);
  for (int start = 0, end = breaks->next(); end != icu::BreakIterator::DONE;
       start = end, end = breaks->next()) {
    emit(text.substr(start, end - start));
  }
}

// Splits composed text, and lowers the case of its ASCII letters.
template <typename Emit>
void SplitByRole(absl::string_view text, Emit emit) {
  std::string word;
  Role word_role = Role::kLetter;
  const auto end_word = [&] {
    if (!word.empty()) emit(word, word_role);
    word.clear();
  };
  for (UChar32 previous = 0; !text.empty();) {
    const char* byte = text.data();
    const UChar32 c = TakeCharacter(text);
    const Role role = RoleOf(c);
    if (role >= Role::kLetter) {
      if (role != word_role || role == Role::kWholeWord) end_word();
      word_role = role;
    } else if (role == Role::kSeparator ||
               (role == Role::kDotOrHyphen && c == previous)) {
      end_word();
    }
    if (role >= Role::kLetter || (role == Role::kMark && !word.empty())) {
      for (; byte != text.data(); ++byte) word += absl::ascii_tolower(*byte);
    }
    previous = c;
  }
  end_word();
}

void SplitAtWhiteSpace(absl::string_view text, WordFn emit) {
  const char* start = text.data();
  while (!text.empty()) {
    const char* end = text.data();
    const UChar32 c = TakeCharacter(text);
    if (RoleOf(c) != Role::kSeparator || !u_isUWhiteSpace(c)) continue;
    if (end != start) emit(absl::string_view(start, end - start));
    start = text.data();
  }
  if (text.data() != start) emit(absl::string_view(start, text.data() - start));
}

// What a byte is enough to tell, so that the usual word skips the rules above.
constexpr uint8_t kMayChange = 1;
constexpr uint8_t kMaySplit = 2;
constexpr uint8_t kNotAscii = 4;
constexpr auto kByteTraits = [] {
  std::array<uint8_t, 256> traits = {};
  for (int byte = 0; byte < 256; ++byte) {
    if ((byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9')) continue;
    traits[byte] = byte >= 0x80  ? kNotAscii
                   : byte <= ' ' ? kMaySplit
                                 : kMayChange;
  }
  return traits;
}();

}  // namespace

void SplitWords(absl::string_view text, Tokenizer tokenizer, WordFn emit) {
  uint8_t traits = 0;
  for (const uint8_t byte : text) traits |= kByteTraits[byte];
  const bool only_splits = tokenizer == Tokenizer::kWhitespace;
  if ((traits & (only_splits ? ~kMayChange : ~0)) == 0) {
    if (!text.empty()) emit(text);
    return;
  }
  if (only_splits) return SplitAtWhiteSpace(text, emit);
  if ((traits & kNotAscii) == 0) {  // Which normalising leaves as it is.
    return SplitByRole(text, [&](absl::string_view word, Role) { emit(word); });
  }
  // Folding comes last, since it takes apart a Thai vowel that the dictionary
  // needs whole, and turns symbols into letters.
  const auto fold = [&](absl::string_view word) {
    const std::string folded = Fold(word);
    if (!folded.empty()) emit(folded);
  };
  SplitByRole(Compose(text), [&](absl::string_view word, Role role) {
    role == Role::kUnspaced ? SplitByDictionary(word, fold) : fold(word);
  });
}

}  // namespace docdyn
