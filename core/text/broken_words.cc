#include "core/text/broken_words.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/text/find_bytes.h"
#include "core/text/icu_support.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

// A hyphen, which may belong to the word as in "well-known".
bool IsTrueHyphen(UChar32 c) {
  return c == '-' || c == U'\u2010' || c == U'\u2011' || c == U'\u05BE';
}

// A sign that says only that the word goes on: the soft hyphen, OCR's "¬", the
// double hyphen of black letter and its usual transcription, and Armenian's.
bool IsBreakSign(UChar32 c) {
  return c == U'\u00AD' || c == U'¬' || c == U'\u2E17' || c == '=' ||
         c == U'\u058A';
}

bool IsLetterOrMark(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

// Removes and returns the next run of characters between white space.
absl::string_view TakePiece(absl::string_view& text) {
  constexpr size_t kLongest = 64;
  text = absl::StripLeadingAsciiWhitespace(text);
  const absl::string_view start = text.substr(0, kLongest);
  const size_t size =
      std::ranges::find_if(start, absl::ascii_isspace) - start.begin();
  text.remove_prefix(size);
  return start.substr(0, size);
}

// Whether the hyphen before `rest` stands for a shared ending, as in "pre- and
// post-war". At a line end that takes more proof, because of "thous-and".
bool IsSuspended(absl::string_view rest, bool at_line_end) {
  constexpr absl::string_view kConjunctions =
      " and or nor to und oder bis bzw. sowie als wie noch en of et ou y o e u"
      " ed og och eller ja tai sekä és vagy i a lub nebo ali ve и или ";
  const absl::string_view word = TakePiece(rest);
  if (!IsAmong(word, kConjunctions)) {
    return false;
  }
  if (!at_line_end) return true;
  const absl::string_view next = TakePiece(rest);
  if (word == "und" || word == "oder") return u_isupper(FirstCharacter(next));
  return (word == "and" || word == "or") &&
         absl::StrContains(absl::StripSuffix(next, "-"), '-');
}

enum class Joint { kNone, kHyphen, kSeamless };

// How `head`, which ends as a broken word, joins `rest` across the white space
// `gap`.
Joint FindJoint(absl::string_view head, absl::string_view gap,
                absl::string_view rest) {
  const UChar32 sign = TakeLastCharacter(head);
  const UChar32 last = TakeLastCharacter(head);
  const UChar32 next = FirstCharacter(rest);
  if (!u_isalnum(next) && !IsLetterOrMark(next)) return Joint::kNone;
  const bool in_letters = IsLetterOrMark(last) && IsLetterOrMark(next);
  const bool goes_on = in_letters && (!u_isupper(next) || u_isupper(last));
  const bool at_line_end = gap.find_first_of("\n\r\f\v") != gap.npos;
  if (sign == '=') {
    return at_line_end && goes_on ? Joint::kSeamless : Joint::kNone;
  }
  if (IsBreakSign(sign)) return in_letters ? Joint::kSeamless : Joint::kHyphen;
  if (IsSuspended(rest, at_line_end)) return Joint::kNone;
  if (!at_line_end) {
    return goes_on && !u_isupper(next) ? Joint::kHyphen : Joint::kNone;
  }
  if (goes_on) return Joint::kSeamless;
  // A blank line may end a page within a word, but not before "Saxon" or "19".
  return std::ranges::count(gap, '\n') > 1 ? Joint::kNone : Joint::kHyphen;
}

// The place after the next byte that can end a hyphen or break sign, and is
// before white space; or past the end.
size_t FindPossibleBreak(absl::string_view text, size_t start) {
  return 1 + FindBytePair(text, start, [](auto byte, auto next) {
           return ((byte == '-') | (byte == '=') | (byte < 0)) & (next > 0) &
                  (next <= ' ');
         });
}

}  // namespace

bool EndsAsBrokenWord(absl::string_view text) {
  if (text.empty()) return false;
  const UChar32 sign = TakeLastCharacter(text);
  if (text.empty() || !(IsTrueHyphen(sign) || IsBreakSign(sign))) return false;
  if (text.size() > 1) absl::ConsumeSuffix(&text, ".");  // As in "U.S.-led".
  const UChar32 last = TakeLastCharacter(text);
  return u_isdigit(last) || IsLetterOrMark(last);
}

std::optional<std::string> WithWholeWords(absl::string_view text) {
  std::string result;
  size_t copied = 0;
  for (size_t end = FindPossibleBreak(text, 0); end < text.size();
       end = FindPossibleBreak(text, end)) {
    absl::string_view head = text.substr(copied, end - copied);
    if (!EndsAsBrokenWord(head)) continue;
    absl::string_view rest =
        absl::StripLeadingAsciiWhitespace(text.substr(end));
    const absl::string_view gap =
        text.substr(end, text.size() - rest.size() - end);
    // Portuguese and Polish repeat a compound's hyphen on the next line.
    const bool is_repeated =
        absl::StrContains(gap, '\n') && absl::ConsumePrefix(&rest, "-");
    const Joint joint = FindJoint(head, gap, rest);
    if (joint == Joint::kNone) continue;
    TakeLastCharacter(head);
    absl::StrAppend(&result, head,
                    joint == Joint::kHyphen || is_repeated ? "-" : "");
    end = copied = text.size() - rest.size();
  }
  if (copied == 0) return std::nullopt;
  absl::StrAppend(&result, text.substr(copied));
  return result;
}

}  // namespace docdyn
