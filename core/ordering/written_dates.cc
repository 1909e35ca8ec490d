#include "core/ordering/written_dates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/ordering/calendar_words.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

constexpr double kNoMention = std::numeric_limits<double>::quiet_NaN();

// Only the order of dates matters, so every month may have 31 days.
constexpr int kDaysInMonth = 31;
constexpr int kDaysInYear = 12 * kDaysInMonth;

// A text looks back at many dates and ahead to few, so its own lies about this
// far up among those that it mentions.
constexpr double kOwnDateQuantile = 0.7;

// A month with a day, a year or both. What is missing is 0.
struct Mention {
  int DayOfYear() const {
    return (month - 1) * kDaysInMonth + (day > 0 ? day - 1 : kDaysInMonth / 2);
  }

  int year = 0;
  int month = 0;
  int day = 0;
};

// The words around one place in a text.
class DateReader {
 public:
  DateReader(absl::Span<const CalendarWord> words, TokenSpan text, size_t place)
      : words_(words), text_(text), place_(place) {}

  // The date whose month stands at this place.
  std::optional<Mention> Read() const {
    const CalendarWord word = At(0);
    if (word.day != 0) return Mention{word.number, word.month, word.day};
    if (word.month != 0) return AroundMonth(word.month, 0);
    if (!word.is_number() || word.number > 12) return std::nullopt;
    if (At(1).makes_month) return AroundMonth(word.number, 1);
    if (word.has_two_digits && At(-1).is_year() && At(1).has_two_digits &&
        At(1).is_day()) {
      return Mention{At(-1).number, word.number, At(1).number};
    }
    return std::nullopt;
  }

 private:
  CalendarWord At(int offset) const {
    const size_t place = place_ + offset;
    return place < text_.size() ? words_[text_[place]] : CalendarWord();
  }

  // The nearest number from `offset` in the direction of `step`, past at most
  // one short word.
  CalendarWord NumberFrom(int offset, int step) const {
    return At(offset).is_short ? At(offset + step) : At(offset);
  }

  // The month takes up the words from 0 to `last`.
  std::optional<Mention> AroundMonth(int month, int last) const {
    Mention date = {.month = month};
    const CalendarWord before = NumberFrom(-1, -1);
    int next = last + 1;
    if (At(next).is_day() && (last > 0 || !At(-1).is_day())) {
      date.day = At(next++).number;
    } else if (before.is_day()) {
      date.day = before.number;
    }
    if (const CalendarWord after = NumberFrom(next, 1); after.is_year()) {
      date.year = after.number;
    }
    // East Asian languages and Hungarian start with the year.
    if (before.is_year() && (last > 0 || date.year == 0)) {
      date.year = before.number;
    }
    if (date.day == 0 && date.year == 0) return std::nullopt;
    return date;
  }

  absl::Span<const CalendarWord> words_;
  TokenSpan text_;
  size_t place_;
};

using Mentions = std::vector<std::vector<Mention>>;  // By text.

// For each text, a typical one of the values that `value_of` gives its
// mentions. Negative values are left out.
std::vector<double> OwnDates(const Mentions& mentions, auto value_of) {
  std::vector<double> dates(mentions.size(), kNoMention);
  std::vector<int> values;
  for (size_t text = 0; text < mentions.size(); ++text) {
    values.clear();
    for (const Mention mention : mentions[text]) {
      if (const int value = value_of(mention); value >= 0)
        values.push_back(value);
    }
    if (values.empty()) continue;
    std::ranges::sort(values);
    dates[text] = values[kOwnDateQuantile * values.size()];
  }
  return dates;
}

// Dates without years lie on a circle, which is cut where it is emptiest: at
// the end of the longest run of days that no text mentions.
int FirstDayOfStory(const Mentions& mentions) {
  std::array<bool, kDaysInYear> mentioned = {};
  for (const double day : OwnDates(mentions, [](Mention mention) {
         return mention.day > 0 ? mention.DayOfYear() : -1;
       })) {
    if (!std::isnan(day)) mentioned[day] = true;
  }
  int first = 0;
  for (int day = 0, run = 0, longest = 0; day < 2 * kDaysInYear; ++day) {
    run = mentioned[day % kDaysInYear] ? 0 : run + 1;
    if (run <= longest) continue;
    longest = run;
    first = (day + 1) % kDaysInYear;
  }
  return first;
}

// The share of the texts that have a value of their own.
double Variety(absl::Span<const double> values) {
  absl::flat_hash_set<double> different;
  for (const double value : values) {
    if (!std::isnan(value)) different.insert(value);
  }
  // However many texts there are, this many dates order them well.
  constexpr size_t kPlenty = 50;
  const size_t given =
      values.size() -
      std::ranges::count_if(values, [](double v) { return std::isnan(v); });
  const double share = 1.0 * given / values.size();
  return std::max(1.0 * different.size() / values.size(),
                  share * std::min(1.0, 1.0 * different.size() / kPlenty));
}

std::vector<float> RanksByVariety(absl::Span<const double> values) {
  std::vector<float> ranks = StandardRanks(values);
  const double variety = Variety(values);
  for (float& rank : ranks) rank *= variety;
  return ranks;
}

// Whether the middle half of the `dates` spans so much that years are needed.
bool SpansYears(std::vector<double> dates) {
  std::erase_if(dates, [](double date) { return std::isnan(date); });
  std::ranges::sort(dates);
  return !dates.empty() &&
         dates[dates.size() * 3 / 4] - dates[dates.size() / 4] >
             kDaysInYear / 2.0;
}

std::vector<float> RankMentions(const Mentions& mentions) {
  const std::vector<double> with_years = OwnDates(mentions, [](Mention m) {
    return m.year > 0 ? m.year * kDaysInYear + m.DayOfYear() : -1;
  });
  const int first_day = FirstDayOfStory(mentions);
  const std::vector<double> in_year = OwnDates(mentions, [&](Mention m) {
    return m.day > 0 ? (m.DayOfYear() + kDaysInYear - first_day) % kDaysInYear
                     : -1;
  });
  const bool use_years = Variety(with_years) >=
                         (SpansYears(with_years) ? 0.5 : 1) * Variety(in_year);
  return RanksByVariety(use_years ? with_years : in_year);
}

}  // namespace

absl::StatusOr<WrittenDates> FindWrittenDates(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const ProgressFn& progress) {
  // Larger numbers that stand alone are more often counts.
  constexpr int kLastLoneYear = 2050;
  const std::vector<CalendarWord> read = ReadCalendarWords(words);
  WrittenDates written = {.months = std::vector<uint16_t>(texts.size()),
                          .weekdays = std::vector<uint16_t>(texts.size())};
  Mentions mentions(texts.size());
  std::vector<double> years(texts.size(), kNoMention);
  for (size_t text = 0; text < texts.size(); ++text) {
    RETURN_IF_ERROR(progress(1.0 * text / texts.size()));
    for (size_t place = 0; place < texts[text].size(); ++place) {
      const CalendarWord word = read[texts[text][place]];
      if (word.weekday != 0) written.weekdays[text] |= 1 << (word.weekday - 1);
      if (word.month == 0 && !word.is_number()) continue;
      if (word.is_year() && word.number <= kLastLoneYear) {
        years[text] = std::fmax(years[text], word.number);
      }
      const auto mention = DateReader(read, texts[text], place).Read();
      if (mention) mentions[text].push_back(*mention);
      const int month = mention ? mention->month : word.month;
      if (month != 0) written.months[text] |= 1 << (month - 1);
    }
  }
  written.date = RankMentions(mentions);
  written.year = RanksByVariety(years);
  return written;
}

}  // namespace docdyn
