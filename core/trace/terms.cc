#include "core/trace/terms.h"

#include <unicode/brkiter.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <array>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/text/icu_support.h"
#include "core/text/normalize.h"

namespace docdyn::tracing {
namespace {

enum class Character : uint8_t {
  kSpace,  // Or punctuation that does not part clauses, such as a hyphen.
  kPause,
  kSmall,  // A letter that is not a capital, or a mark.
  kCapital,
  kUnspaced,  // A letter of a script that is written without spaces.
  kDigit,
  kFraction,
  kSign,
};

Character LookUpCharacter(UChar32 c) {
  const uint32_t category = U_GET_GC_MASK(c);
  if ((category & U_GC_ND_MASK) != 0) return Character::kDigit;
  if ((category & U_GC_SC_MASK) != 0 ||
      std::u32string_view(U"%％٪‰°℃").find(c) != std::u32string_view::npos) {
    return Character::kSign;
  }
  if ((category & (U_GC_LU_MASK | U_GC_LT_MASK)) != 0) {
    return Character::kCapital;
  }
  if ((category & (U_GC_L_MASK | U_GC_M_MASK | U_GC_CF_MASK)) != 0) {
    const bool unspaced =
        u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT ||
        uscript_hasScript(c, USCRIPT_HAN) ||
        uscript_hasScript(c, USCRIPT_HIRAGANA) ||
        uscript_hasScript(c, USCRIPT_KATAKANA);
    return unspaced ? Character::kUnspaced : Character::kSmall;
  }
  if (u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE) == U_DT_FRACTION) {
    return Character::kFraction;
  }
  const bool pauses = u_hasBinaryProperty(c, UCHAR_TERMINAL_PUNCTUATION) ||
                      (category & (U_GC_PS_MASK | U_GC_PE_MASK)) != 0 ||
                      c == U'—' || c == U'…' || c == '|';
  return pauses ? Character::kPause : Character::kSpace;
}

const std::array<Character, 128>& AsciiCharacters() {
  static const auto table = [] {
    std::array<Character, 128> characters;
    for (int c = 0; c < 128; ++c) characters[c] = LookUpCharacter(c);
    return characters;
  }();
  return table;
}

class TermReader {
 public:
  TermReader(absl::string_view text, std::vector<Term>& terms)
      : text_(text), terms_(terms) {}

  void ReadAll(Unspaced unspaced) {
    while (at_ < text_.size()) {
      const size_t begin = at_;
      switch (Take(at_)) {
        case Character::kSpace:
          break;
        case Character::kPause:
          paused_ = true;
          break;
        case Character::kSmall:
          Emit(begin, EndOfWord(), TermKind::kWord);
          break;
        case Character::kCapital:
          Emit(begin, EndOfWord(), TermKind::kCapitalised);
          break;
        case Character::kUnspaced:
          unspaced == Unspaced::kByDictionary
              ? ReadByDictionary(begin)
              : Emit(begin, at_, TermKind::kWord);
          break;
        case Character::kDigit:
          Emit(begin, EndOfNumeral(), TermKind::kNumeral);
          ReadScales();
          break;
        case Character::kFraction:
          Emit(begin, at_, TermKind::kNumeral);
          break;
        case Character::kSign:
          Emit(begin, at_, TermKind::kSign);
      }
    }
  }

 private:
  // The character at `place`, which moves past it.
  Character Take(size_t& place) const {
    if (place >= text_.size()) return Character::kSpace;
    if (absl::ascii_isascii(text_[place])) return ascii_[text_[place++]];
    absl::string_view rest = text_.substr(place);
    const UChar32 c = TakeCharacter(rest);
    place = text_.size() - rest.size();
    return LookUpCharacter(c);
  }
  Character Peek(size_t place) const { return Take(place); }

  void SkipAll(Character wanted) {
    for (size_t next = at_; Take(next) == wanted;) at_ = next;
  }

  // The length of what joins two parts of a word here, as in "don't",
  // "COVID-19", "p.m" or "km/h"; or zero.
  size_t JoinerSize() const {
    const absl::string_view rest = text_.substr(at_);
    if (rest.empty() || rest[0] == ' ') return 0;
    for (const absl::string_view joiner : {"'", "’"}) {
      if (absl::StartsWith(rest, joiner) &&
          Peek(at_ + joiner.size()) == Character::kSmall) {
        return joiner.size();
      }
    }
    if (rest.size() < 2) return 0;
    const bool is_code = rest[0] == '-' &&
                         absl::ascii_isupper(text_[at_ - 1]) &&
                         absl::ascii_isdigit(rest[1]);
    const bool is_abbreviation =
        (rest[0] == '.' || rest[0] == '/') && absl::ascii_isalpha(rest[1]) &&
        (rest.size() < 3 || !absl::ascii_isalpha(rest[2]));
    return is_code || is_abbreviation ? 1 : 0;
  }

  size_t EndOfWord() {
    for (size_t next = at_;; at_ = next) {
      const Character c = Take(next);
      if (c == Character::kSmall || c == Character::kCapital ||
          c == Character::kDigit) {
        continue;
      }
      next = at_ + JoinerSize();
      if (next == at_) return at_;
    }
  }

  size_t EndOfNumeral() {
    for (;; ++at_) {
      SkipAll(Character::kDigit);
      if (Peek(at_ + 1) != Character::kDigit ||
          !absl::StrContains(".,:/'", text_[at_])) {
        return at_;
      }
    }
  }

  // A dictionary would join these to the unit that follows them, as in 3万人.
  void ReadScales() {
    if (at_ == text_.size() || absl::ascii_isascii(text_[at_])) return;
    for (const absl::string_view scale :
         {"百", "千", "万", "萬", "亿", "億", "천", "만", "억"}) {
      if (!absl::StartsWith(text_.substr(at_), scale)) continue;
      Emit(at_, at_ + scale.size(), TermKind::kWord);
      at_ += scale.size();
    }
  }

  void ReadByDictionary(size_t begin) {
    SkipAll(Character::kUnspaced);
    UErrorCode error = U_ZERO_ERROR;
    thread_local const std::unique_ptr<icu::BreakIterator> breaks(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), error));
    const icu::LocalUTextPointer run(
        utext_openUTF8(nullptr, text_.data() + begin, at_ - begin, &error));
    CheckIcu(error);
    breaks->setText(run.getAlias(), error);
    for (int from = 0, to = breaks->next(); to != icu::BreakIterator::DONE;
         from = to, to = breaks->next()) {
      Emit(begin + from, begin + to, TermKind::kWord);
    }
  }

  void Emit(uint32_t begin, uint32_t end, TermKind kind) {
    terms_.push_back(
        {.begin = begin, .end = end, .kind = kind, .after_pause = paused_});
    paused_ = false;
  }

  const std::array<Character, 128>& ascii_ = AsciiCharacters();
  absl::string_view text_;
  std::vector<Term>& terms_;
  size_t at_ = 0;
  bool paused_ = false;
};

}  // namespace

void AppendTerms(absl::string_view text, std::vector<Term>& terms,
                 Unspaced unspaced) {
  TermReader(text, terms).ReadAll(unspaced);
}

std::string FoldTerm(absl::string_view term) {
  std::string folded = Fold(term);
  if (absl::StrContains(folded, "’"))
    absl::StrReplaceAll({{"’", "'"}}, &folded);
  return folded;
}

}  // namespace docdyn::tracing
