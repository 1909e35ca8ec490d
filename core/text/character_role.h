#ifndef DOCDYN_CORE_TEXT_CHARACTER_ROLE_H_
#define DOCDYN_CORE_TEXT_CHARACTER_ROLE_H_

#include <unicode/umachine.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace docdyn {

// The part that a character plays in the `words` rule.
enum class CharacterRole : uint8_t {
  kUnknown,
  kSpace,
  // Punctuation, which is kept only where it changes a figure.
  kSeparator,
  kDropped,
  kDotOrHyphen,  // Dropped, but two in a row are an ellipsis or a dash.
  kUnit,         // A currency or percent sign.
  kMark,         // Belongs to the character before it.
  kPhrase,       // Stands for several characters or words, as "½" and "ﷺ" do.
  // These three join one another in a word.
  kLetter,
  kDigit,
  kRaisedDigit,  // Or lowered, or circled: no part of the figure before it.
  // Each of these joins only its like.
  kKatakana,
  kUnspaced,  // Thai, Lao, Khmer or Burmese, which a dictionary must divide.
  kWholeWord,
};

CharacterRole LookUpRole(UChar32 c);

// The same, remembered.
inline CharacterRole RoleOf(UChar32 c) {
  static std::array<std::atomic<CharacterRole>, 0x10000> known;
  if (c >= std::ssize(known)) return LookUpRole(c);
  CharacterRole role = known[c].load(std::memory_order_relaxed);
  if (role == CharacterRole::kUnknown) {
    role = LookUpRole(c);
    known[c].store(role, std::memory_order_relaxed);
  }
  return role;
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_CHARACTER_ROLE_H_
