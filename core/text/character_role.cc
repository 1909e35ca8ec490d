#include "core/text/character_role.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

CharacterRole RoleOfPunctuation(UChar32 c) {
  if (u_charType(c) == U_CURRENCY_SYMBOL ||
      std::u32string_view(U"%‰‱٪％﹪").find(c) != std::u32string_view::npos) {
    return CharacterRole::kUnit;
  }
  const int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  // No space follows East Asian punctuation.
  if (width == U_EA_WIDE || width == U_EA_FULLWIDTH ||
      width == U_EA_HALFWIDTH) {
    return CharacterRole::kSeparator;
  }
  if (c == '.' || u_hasBinaryProperty(c, UCHAR_HYPHEN)) {
    return CharacterRole::kDotOrHyphen;
  }
  if (c < 0x80) return CharacterRole::kDropped;
  // Long dashes, ellipses, and the word dividers of Tibetan, Ethiopic and such.
  const int line_break = u_getIntPropertyValue(c, UCHAR_LINE_BREAK);
  return u_charType(c) == U_DASH_PUNCTUATION ||
                 line_break == U_LB_INSEPARABLE ||
                 line_break == U_LB_BREAK_AFTER
             ? CharacterRole::kSeparator
             : CharacterRole::kDropped;
}

bool FoldsToPhrase(UChar32 c) {
  std::string spelling;
  const std::string folded = Fold(icu::UnicodeString(c).toUTF8String(spelling));
  return folded.find_first_of(" (.,") != std::string::npos ||
         absl::StrContains(folded, "\u2044");
}

}  // namespace

// For ASCII this uses only properties that are compiled into ICU's code.
CharacterRole LookUpRole(UChar32 c) {
  constexpr UChar32 kZeroWidthSpace = 0x200B;
  constexpr UChar32 kLetterApostrophe = 0x02BC;
  const uint32_t category = U_GET_GC_MASK(c);
  if ((category & (U_GC_Z_MASK | U_GC_CC_MASK)) != 0 || c == kZeroWidthSpace) {
    return CharacterRole::kSpace;
  }
  if (c == kLetterApostrophe) return CharacterRole::kDropped;
  if ((category & U_GC_CF_MASK) != 0) return CharacterRole::kMark;
  const int word_break = u_getIntPropertyValue(c, UCHAR_WORD_BREAK);
  if (word_break == U_WB_EXTEND) return CharacterRole::kMark;
  if ((category & (U_GC_P_MASK | U_GC_S_MASK)) != 0) {
    return c >= 0x80 && u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION)
               ? CharacterRole::kWholeWord
               : RoleOfPunctuation(c);
  }
  if ((category & U_GC_ND_MASK) != 0) return CharacterRole::kDigit;
  if (c >= 0x80 && FoldsToPhrase(c)) return CharacterRole::kPhrase;
  if ((category & U_GC_NO_MASK) != 0 &&
      u_getIntPropertyValue(c, UCHAR_NUMERIC_TYPE) == U_NT_DIGIT) {
    return CharacterRole::kRaisedDigit;
  }
  if (word_break == U_WB_KATAKANA) return CharacterRole::kKatakana;
  // A dictionary would let one changed character redraw the words around it.
  if (uscript_hasScript(c, USCRIPT_HAN) ||
      uscript_hasScript(c, USCRIPT_HIRAGANA)) {
    return CharacterRole::kWholeWord;
  }
  return u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT
             ? CharacterRole::kUnspaced
             : CharacterRole::kLetter;
}

}  // namespace docdyn
