#include "core/text/word_rule.h"

#include <unicode/brkiter.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/text/character_role.h"
#include "core/text/figure_marks.h"
#include "core/text/icu_support.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

using Role = CharacterRole;

// Takes a word as it is spelled, and the part of the text that it comes from.
using PlacedWordFn =
    absl::FunctionRef<void(absl::string_view word, absl::string_view source)>;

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

// The `words` rule. It folds each word and not the whole text, since folding
// takes apart a Thai vowel that the dictionary needs whole, turns symbols into
// letters, and hides which punctuation is East Asian.
class WordSplitter {
 public:
  explicit WordSplitter(PlacedWordFn emit) : emit_(emit) {}

  void Split(absl::string_view text) {
    while (!text.empty()) {
      const char* start = text.data();
      const UChar32 c = TakeCharacter(text);
      const absl::string_view character(start, text.data() - start);
      const Role role = RoleOf(c);
      if (role >= Role::kLetter) [[likely]] {
        AddLetter(character, role);
      } else {
        AddOther(c, character, role, text);
      }
      previous_ = c;
    }
    EndWord();
  }

 private:
  void AddLetter(absl::string_view letter, Role role) {
    if (role != last_role_ || role == Role::kWholeWord ||
        source_end_ != letter.data()) {
      const bool joins =
          role <= Role::kRaisedDigit && last_role_ <= Role::kRaisedDigit
              // Digits with anything between them are of two figures.
              ? role == Role::kLetter || last_role_ == Role::kLetter
              : role == last_role_ && role == Role::kKatakana;
      if (!joins) EndWord();
      last_role_ = role;
    }
    Append(letter, letter);
  }

  void AddOther(UChar32 c, absl::string_view character, Role role,
                absl::string_view rest) {
    if (role == Role::kMark) {
      if (!word_.empty() && source_end_ == character.data()) {
        Append(character, character);
      }
    } else if (role == Role::kSpace ||
               (role == Role::kDotOrHyphen && c == previous_)) {
      if (!AddThousandsSpace(c, character, rest)) EndPhrase();
    } else if (role == Role::kPhrase) {
      EndWord();
      WordSplitter([&](absl::string_view word, absl::string_view) {
        emit_(word, character);
      }).Split(Fold(character));
      last_role_ = Role::kDigit;
    } else if (role == Role::kUnit) {
      AddUnit(character, rest);
    } else if (const auto word = Comparison(character, rest);
               word && !EndsArrow(c)) {
      EndPhrase();
      emit_(*word, character);
    } else if (rest.empty() || !AddFigureMark(character, rest)) {
      if (role == Role::kSeparator || PartsSignedFigures(c, rest)) EndPhrase();
    }
  }

  // Says whether `space` is inside a figure, as in the French "1 000".
  bool AddThousandsSpace(UChar32 c, absl::string_view space,
                         absl::string_view rest) {
    return (c == U'\u00A0' || c == U'\u202F' || c == U'\u2009') &&
           last_role_ == Role::kDigit && !rest.empty() &&
           AddFigureMark(space, rest);
  }

  // As the last mark of "->", "=>" and ">>" does.
  bool EndsArrow(UChar32 c) const {
    return c == previous_ ||
           (c == '>' && (previous_ == '-' || previous_ == '='));
  }

  // As the comma of "5%,-3%" does.
  bool PartsSignedFigures(UChar32 c, absl::string_view rest) const {
    return last_role_ == Role::kDigit &&
           std::u32string_view(U",;:/=([").find(c) !=
               std::u32string_view::npos &&
           (absl::StartsWith(rest, "-") || absl::StartsWith(rest, "+") ||
            absl::StartsWith(rest, "−"));
  }

  // A unit is a word of its own, so that "15%" equals "15 %".
  void AddUnit(absl::string_view unit, absl::string_view rest) {
    const bool starts_name = last_role_ != Role::kDigit &&
                             RoleOf(FirstCharacter(rest)) == Role::kLetter;
    if (starts_name) return;  // As in "$HOME" and "%s".
    if (!HoldsOnlySign()) EndWord();
    emit_(unit == "٪" ? "%" : Fold(unit), unit);
    if (HoldsOnlySign()) source_begin_ = rest.data();
  }

  // Keeps punctuation that changes a figure, and says whether `mark` does.
  bool AddFigureMark(absl::string_view mark, absl::string_view rest) {
    const bool touches_word = !word_.empty() && source_end_ == mark.data();
    // An exponent has its own sign.
    if (last_role_ == Role::kDigit && mark != "\u207B") {
      if (!touches_word || RoleOf(FirstCharacter(rest)) != Role::kDigit) {
        return false;
      }
      const auto spelling = MarkWithinFigure(source(), mark, rest);
      if (spelling) Append(*spelling, mark);
      return spelling.has_value();
    }
    const bool is_in_name = touches_word && last_role_ == Role::kLetter &&
                            !HoldsOnlySign() && mark != "\u2212";
    if (is_in_name && !HoldsMantissa()) return false;  // As in "COVID-19".
    const auto spelling = MarkBeforeFigure(mark, rest);
    if (!spelling ||
        (*spelling == "0." && !word_.empty() && !HoldsOnlySign())) {
      return false;
    }
    if (!is_in_name && !HoldsOnlySign()) EndWord();
    Append(*spelling, mark);
    last_role_ = Role::kLetter;  // Which any digit joins.
    return true;
  }

  // Where the word so far is in the text.
  absl::string_view source() const {
    return {source_begin_, static_cast<size_t>(source_end_ - source_begin_)};
  }

  bool HoldsOnlySign() const {
    const absl::string_view word = word_;
    return word.size() <= 2 && (word == "-" || word == "+" || word == "±");
  }

  // As the word does at the sign of "1e-5".
  bool HoldsMantissa() const {
    return word_.size() > 1 && word_.back() == 'e' &&
           absl::ascii_isdigit(word_[word_.size() - 2]);
  }

  void Append(absl::string_view spelling, absl::string_view source) {
    if (word_.empty()) source_begin_ = source.data();
    source_end_ = source.data() + source.size();
    is_ascii_ &= source.size() == 1;
    for (const char byte : spelling) word_ += absl::ascii_tolower(byte);
  }

  void EndWord() {
    if (word_.empty()) return;
    if (is_ascii_) {
      if (!HoldsOnlySign()) emit_(word_, source());
    } else if (last_role_ == Role::kUnspaced) {
      SplitByDictionary(
          source(), [&](absl::string_view part) { EmitFolded(part, part); });
    } else if (!HoldsOnlySign()) {
      EmitFolded(word_, source());
    }
    word_.clear();
    is_ascii_ = true;
  }

  // After this, a hyphen before a digit is a minus.
  void EndPhrase() {
    EndWord();
    last_role_ = Role::kLetter;
  }

  void EmitFolded(absl::string_view word, absl::string_view source) {
    const std::string folded = Fold(word);
    if (!folded.empty()) emit_(folded, source);
  }

  PlacedWordFn emit_;
  std::string word_;  // So far, with its ASCII letters in lower case.
  bool is_ascii_ = true;
  const char* source_begin_ = nullptr;
  const char* source_end_ = nullptr;
  // Of the last letter or digit. It outlasts the word up to the next space or
  // dash, so that the hyphen of "5%-10%" is no minus.
  Role last_role_ = Role::kLetter;
  UChar32 previous_ = 0;
};

void SplitAtWhiteSpace(absl::string_view text, WordFn emit) {
  const char* start = text.data();
  while (!text.empty()) {
    const char* end = text.data();
    const UChar32 c = TakeCharacter(text);
    if (RoleOf(c) != Role::kSpace || !u_isUWhiteSpace(c)) continue;
    if (end != start) emit(absl::string_view(start, end - start));
    start = text.data();
  }
  if (text.data() != start) emit(absl::string_view(start, text.data() - start));
}

// What a byte is enough to tell, so that the usual word skips the rules above.
constexpr uint8_t kCapital = 1;
constexpr uint8_t kPunctuation = 2;
constexpr uint8_t kMaySplit = 4;
constexpr auto kByteTraits = [] {
  std::array<uint8_t, 256> traits = {};
  for (int byte = 0; byte < 256; ++byte) {
    if ((byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9')) continue;
    traits[byte] = byte >= 0x80 || byte <= ' '  ? kMaySplit
                   : byte >= 'A' && byte <= 'Z' ? kCapital
                                                : kPunctuation;
  }
  return traits;
}();

uint8_t TraitsOf(absl::string_view text) {
  uint8_t traits = 0;
  for (const uint8_t byte : text) traits |= kByteTraits[byte];
  return traits;
}

// `text` without the commonest punctuation that no word ends with.
absl::string_view WithoutStops(absl::string_view text) {
  for (; !text.empty(); text.remove_suffix(1)) {
    const char c = text.back();
    if (c != '.' && c != ',' && c != ')' && c != ':' && c != ';' && c != '"')
      break;
  }
  return text;
}

}  // namespace

void SplitWords(absl::string_view text, Tokenizer tokenizer, WordFn emit) {
  const bool only_splits = tokenizer == Tokenizer::kWhitespace;
  const absl::string_view core = only_splits ? text : WithoutStops(text);
  const uint8_t traits = TraitsOf(core) & (only_splits ? kMaySplit : ~0);
  if (traits == 0) {
    if (!core.empty()) emit(core);
  } else if (traits == kCapital) {
    emit(absl::AsciiStrToLower(core));
  } else if (only_splits) {
    SplitAtWhiteSpace(text, emit);
  } else {
    WordSplitter([&](absl::string_view word, absl::string_view) {
      emit(word);
    }).Split(text);
  }
}

std::vector<Word> FindWords(absl::string_view text, Tokenizer tokenizer) {
  std::vector<Word> words;
  const auto add = [&](absl::string_view word, absl::string_view source) {
    const size_t begin = source.data() - text.data();
    words.push_back({std::string(word), begin, begin + source.size()});
  };
  if (tokenizer == Tokenizer::kWhitespace) {
    SplitAtWhiteSpace(text, [&](absl::string_view word) { add(word, word); });
  } else {
    WordSplitter(add).Split(text);
  }
  return words;
}

}  // namespace docdyn
