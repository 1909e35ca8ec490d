#include "core/trace/figures.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/trace/numerals.h"

namespace docdyn::tracing {
namespace {

// The little grammar that ICU's data lacks.
constexpr absl::string_view kRangeWords[] = {"to",   "à",  "a",  "bis", "tot",
                                             "till", "до", "至", "到"};
// After these, "5 to 7" is more often a change than a range.
constexpr absl::string_view kFromWords[] = {"from", "de", "von", "da", "van",
                                            "från", "с",  "从",  "由"};
constexpr absl::string_view kMillions[] = {"mln", "mn", "mio", "млн"};
constexpr absl::string_view kBillions[] = {"bln", "bn", "mrd", "млрд"};
constexpr absl::string_view kDateMarks[] = {"年", "月", "日", "时", "時",
                                            "년", "월", "일", "시"};
constexpr absl::string_view kDashes[] = {"-", "‐", "‑", "–", "−", "~", "～"};
constexpr absl::string_view kGroupSpaces[] = {" ", "\u00A0", "\u2009",
                                              "\u202F"};

constexpr double kLargest = 1e15;  // Beyond which nothing enlarges a figure.

class FigureReader {
 public:
  FigureReader(const ClusterText& text, const Language& language)
      : text_(text),
        language_(language),
        numbers_(text.words.size()),
        numbered_(text.words.size()) {
    std::vector<bool> known(numbers_.size());
    for (const Term& term : text.terms) {
      if (&term != text.terms.data()) {
        numbered_[(&term - 1)->word] +=
            term.kind == TermKind::kNumeral ? 3 : -1;
      }
      if (known[term.word]) continue;
      known[term.word] = true;
      const absl::string_view word = text.words[term.word];
      numbers_[term.word] =
          term.kind == TermKind::kNumeral
              ? ParseNumeral(word, language.has_decimal_comma())
              : language.NumberOf(word);
    }
  }

  void Read(uint32_t sentence, std::vector<Value>& figures) {
    sentence_ = text_.sentences[sentence].text;
    terms_ = text_.TermsOf(sentence);
    for (size_t begin = 0, end = 0; begin < terms_.size(); begin = end) {
      end = begin + 1;
      if (!numbers_[terms_[begin].word] || IsDate(begin)) continue;
      Value figure = {.sentence = sentence,
                      .begin = static_cast<uint32_t>(begin)};
      end = begin;
      figure.number = TakeAmount(end);
      TakeRange(figure, end);
      figure.end = end;
      if (IsLabel(begin, end)) continue;
      figure.doubtful = IsDoubtful(figure);
      figure.duration = language_.IsUnitOfTime(Word(end));
      TakeSigns(figure);
      figures.push_back(figure);
    }
  }

 private:
  // These accept any index, even one that has wrapped below zero.
  bool IsNumeral(size_t i) const {
    return i < terms_.size() && terms_[i].kind == TermKind::kNumeral;
  }
  absl::string_view Word(size_t i) const {
    return i < terms_.size() ? text_.words[terms_[i].word] : "";
  }
  std::optional<double> Number(size_t i) const {
    return i < terms_.size() ? numbers_[terms_[i].word] : std::nullopt;
  }
  absl::string_view GapBefore(size_t i) const {
    const size_t begin = i == 0 ? 0 : terms_[i - 1].end;
    const size_t end = i < terms_.size() ? terms_[i].begin : sentence_.size();
    return sentence_.substr(begin, end - begin);
  }
  bool Flows(size_t i) const {
    return i < terms_.size() && !terms_[i].after_pause;
  }
  bool FollowsDash(size_t i) const {
    return absl::c_linear_search(kDashes, GapBefore(i));
  }
  bool IsDay(size_t i) const {
    return IsNumeral(i) && Word(i).size() <= 2 && Number(i) <= 31;
  }
  bool IsYear(size_t i) const {
    return IsNumeral(i) && Word(i).size() == 4 && Number(i) >= 1500 &&
           Number(i) <= 2100;
  }
  bool IsMonth(size_t i) const { return language_.IsMonth(Word(i)); }

  bool IsDate(size_t i) const {
    if (!IsDay(i) && !IsYear(i)) return false;
    const size_t mark = IsDay(i + 1) && FollowsDash(i + 1) ? i + 2 : i + 1;
    if (absl::c_linear_search(kDateMarks, Word(mark))) return true;
    if (IsYear(i)) return IsMonth(i - 1) || IsMonth(i - 2) || IsMonth(i - 3);
    // "5th May", "5 de mayo", "5-7 May" and "5 to 7 May".
    const bool linked = GapBefore(i + 1).empty() || Word(i + 1) == "de" ||
                        IsDay(i + 1) || (IsDay(i + 2) && IsMonth(i + 3));
    return IsMonth(i + 1) || (linked && (IsMonth(i + 2) || IsMonth(i + 3))) ||
           (IsMonth(i - 1) && !IsDay(i - 2) &&
            !absl::StartsWith(GapBefore(i), ","));
  }

  // Whether it numbers an item, or is part of a code such as 2002-04-18.
  bool IsLabel(size_t begin, size_t end) const {
    if (!IsNumeral(begin)) return false;
    constexpr absl::string_view kGlue[] = {".", "/", "_", "=", "+"};
    return (begin == 0 && !Flows(end)) ||
           absl::c_linear_search(kGlue, GapBefore(begin)) ||
           absl::EndsWith(GapBefore(begin), "#") ||
           (IsNumeral(end) && FollowsDash(end)) ||
           (IsNumeral(begin - 1) && FollowsDash(begin));
  }

  bool IsDoubtful(const Value& figure) const {
    const size_t i = figure.begin;
    if (!IsNumeral(i)) return figure.number <= 1 && !figure.high;
    const bool like_code = Word(i).find_first_of(".,/") == std::string::npos &&
                           Word(i).size() > (Word(i)[0] == '0' ? 1 : 8);
    // As in "Section 5".
    const bool is_named =
        i > 1 && Flows(i) && terms_[i - 1].kind == TermKind::kCapitalised &&
        absl::ascii_islower(sentence_[terms_[i - 1].end - 1]) &&
        numbered_[terms_[i - 1].word] > 0;
    const absl::string_view after = GapBefore(i + 1);
    const bool is_item =
        Word(i).size() == 1 && (absl::StartsWith(after, ")") ||
                                (!Flows(i) && absl::StartsWith(after, ".")));
    return IsYear(i) || like_code || is_named || is_item;
  }

  // What the term at `i` multiplies the number before it by.
  double Scale(size_t i) const {
    if (!Flows(i) || IsNumeral(i)) return 1;
    if (IsScale(Number(i).value_or(0))) return *Number(i);
    if (absl::c_linear_search(kBillions, Word(i))) return 1e9;
    // Millions in "$5m", but metres in "5m".
    const bool is_money = i >= 2 && terms_[i - 2].kind == TermKind::kSign;
    return absl::c_linear_search(kMillions, Word(i)) ||
                   (is_money && Word(i) == "m")
               ? 1e6
               : 1;
  }

  // Reads the number at `i`, which moves past it.
  double TakeAmount(size_t& i) const {
    if (!IsNumeral(i)) return TakeSpelled(i);
    double amount = *Number(i);
    if (Word(i++).size() <= 3 && amount == std::floor(amount)) {
      while (amount < kLargest && IsThousandsGroup(i))
        amount = amount * 1000 + *Number(i++);
      if (Flows(i) && IsNumeral(i) && Number(i) && Number(i) < 1 &&
          Word(i)[0] != '0') {
        amount += *Number(i++);
      }
    }
    while (amount < kLargest && Scale(i) > 1) {
      amount = std::round(amount * Scale(i++));
    }
    return amount;
  }

  bool IsThousandsGroup(size_t i) const {
    return IsNumeral(i) && Number(i) &&
           Word(i).substr(0, Word(i).find_first_of(".,/")).size() == 3 &&
           absl::c_linear_search(kGroupSpaces, GapBefore(i));
  }

  // The longest run of words that spell one number, with or without "and".
  double TakeSpelled(size_t& i) const {
    constexpr size_t kMostWords = 12;
    const size_t begin = i++;
    double number = *Number(begin);
    std::string joined(Word(begin));
    for (size_t next = i; next < begin + kMostWords && Flows(next); ++next) {
      if (language_.IsAnd(Word(next))) continue;
      if (IsNumeral(next) || !(Number(next) || FollowsDash(next))) break;
      absl::StrAppend(&joined, Word(next));
      if (const std::optional<double> longer = language_.NumberOf(joined)) {
        number = *longer;
        i = next + 1;
      }
    }
    return number;
  }

  // Extends `figure`, which ends before `end`, over a higher one.
  void TakeRange(Value& figure, size_t& end) const {
    if (!Flows(end)) return;
    const bool alternatives = language_.IsOr(Word(end));
    const bool worded =
        alternatives ||
        (absl::c_linear_search(kRangeWords, Word(end)) &&
         !absl::c_linear_search(kFromWords, Word(figure.begin - size_t{1})));
    const size_t begin = worded ? end + 1 : end;
    if (!Number(begin) || !(worded || FollowsDash(begin))) return;
    size_t next = begin;
    const double high = TakeAmount(next);
    if (high <= *figure.number) return;
    // In "2 to 3 million" the scale serves both.
    const double scale = next > begin + 1 ? Scale(next - 1) : 1;
    if (scale > 1 && *figure.number * scale < high) {
      figure.number = std::round(*figure.number * scale);
    }
    figure.high = high;
    figure.alternatives = alternatives;
    end = next;
  }

  // Sets the text of `figure`, with what touches it, as in -2%, $15 or 25th.
  void TakeSigns(Value& figure) const {
    size_t first = figure.begin;
    size_t last = figure.end - 1;
    if (first > 0 && GapBefore(first).empty() &&
        terms_[first - 1].kind == TermKind::kSign) {
      --first;
    }
    if (Flows(last + 1) && GapBefore(last + 1).empty() &&
        Word(last + 1).size() <= 2) {
      ++last;
    }
    size_t begin = terms_[first].begin;
    const absl::string_view gap = GapBefore(first);
    for (const absl::string_view minus : {" -", "(-", " −", "(−"}) {
      if (!absl::EndsWith(gap, minus) || !IsNumeral(figure.begin)) continue;
      begin -= minus.size() - 1;
      figure.number = -*figure.number;
    }
    figure.text = sentence_.substr(begin, terms_[last].end - begin);
  }

  const ClusterText& text_;
  const Language& language_;
  std::vector<std::optional<double>> numbers_;  // By word.
  // By word: positive if a numeral follows over a quarter of its uses.
  std::vector<int> numbered_;
  absl::string_view sentence_;
  absl::Span<const Term> terms_;
};

}  // namespace

std::vector<Value> FindFigures(const ClusterText& text,
                               const Language& language) {
  FigureReader reader(text, language);
  std::vector<Value> figures;
  for (uint32_t i = 0; i < text.sentences.size(); ++i) reader.Read(i, figures);
  return figures;
}

std::vector<Mention> FindMentions(const ClusterText& text,
                                  absl::Span<const Value> values) {
  std::vector<uint32_t> starts(text.sentences.size() + 1);
  for (const Value& value : values) ++starts[value.sentence + 1];
  absl::c_partial_sum(starts, starts.begin());
  std::vector<Mention> mentions;
  for (uint32_t document = 0; document < text.documents.size(); ++document) {
    for (uint32_t place = 0; place < text.documents[document].size(); ++place) {
      const uint32_t sentence = text.documents[document][place].sentence;
      for (uint32_t i = starts[sentence]; i < starts[sentence + 1]; ++i) {
        mentions.push_back({document, i, place});
      }
    }
  }
  return mentions;
}

}  // namespace docdyn::tracing
