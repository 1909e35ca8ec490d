#include "core/ordering/figures.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// A word as a figure's context: all figures with one suffix, such as "12th" and
// "20th", have the same shape.
struct Spelling {
  Token shape = 0;
  std::optional<double> value;
};

std::vector<Spelling> ReadSpellings(absl::Span<const std::string> words) {
  std::vector<Spelling> spellings(words.size());
  absl::flat_hash_map<absl::string_view, Token> shape_of_suffix;
  for (Token token = 0; token < words.size(); ++token) {
    const std::optional<LeadingNumber> number = ReadLeadingNumber(words[token]);
    if (!number) {
      spellings[token].shape = token;
      continue;
    }
    spellings[token] = {
        shape_of_suffix.try_emplace(number->suffix, token).first->second,
        number->value};
  }
  return spellings;
}

// Sorts the series, and says whether it takes three values or more.
bool SortIfVaried(Series& series) {
  if (series.size() < 3) return false;
  std::ranges::sort(series, {}, [](const Figure& figure) {
    return std::pair(figure.value, figure.text);
  });
  return std::ranges::any_of(series, [&](const Figure& figure) {
    return series.front().value < figure.value &&
           figure.value < series.back().value;
  });
}

// `logs[i]` is the logarithm of i + 1/2.
void AddSeries(const Series& figures, absl::Span<const float> logs,
               Square& closeness) {
  const size_t count = figures.size();
  // Figures equal to the i-th take up the places from first[i] to last[i].
  std::vector<uint32_t> first(count);
  std::vector<uint32_t> last(count);
  for (size_t i = 0, end = 0; i < count;) {
    while (end < count && figures[end].value == figures[i].value) ++end;
    std::fill(&first[i], &first[i] + (end - i), i);
    std::fill(&last[i], &last[i] + (end - i), end - 1);
    i = end;
  }
  const auto remoteness = [&](size_t low, size_t high) {
    return logs[last[high] - first[low]];
  };
  double sum = 0;
  for (size_t high = 1; high < count; ++high) {
    for (size_t low = 0; low < high; ++low) sum += remoteness(low, high);
  }
  const float mean = sum / (0.5 * count * (count - 1));
  for (size_t high = 1; high < count; ++high) {
    float* row = closeness[figures[high].text];
    for (size_t low = 0; low < high; ++low) {
      row[figures[low].text] += mean - remoteness(low, high);
    }
  }
}

}  // namespace

std::optional<LeadingNumber> ReadLeadingNumber(absl::string_view word) {
  const bool negative = absl::ConsumePrefix(&word, "-");
  if (!negative) absl::ConsumePrefix(&word, "+");
  if (word.empty() || !absl::ascii_isdigit(word.front())) return std::nullopt;
  double value = 0;
  const char* end = absl::from_chars(word.data(), word.data() + word.size(),
                                     value, absl::chars_format::fixed)
                        .ptr;
  return LeadingNumber{negative ? -value : value,
                       word.substr(end - word.data())};
}

absl::StatusOr<std::vector<Series>> FindSeries(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const ProgressFn& progress) {
  constexpr Token kEdge = std::numeric_limits<Token>::max();
  const std::vector<Spelling> spellings = ReadSpellings(words);
  std::vector<Series> all;
  // By the shapes of two adjacent words, and whether the figure is the first.
  absl::flat_hash_map<std::tuple<bool, Token, Token>, size_t> by_context;
  const auto add = [&](Figure figure, bool first, Token shape, Token beside) {
    const auto [found, is_new] =
        by_context.try_emplace({first, shape, beside}, all.size());
    if (is_new) all.emplace_back();
    Series& series = all[found->second];
    if (is_new || series.back().text != figure.text) series.push_back(figure);
  };
  for (uint32_t text = 0; text < texts.size(); ++text) {
    RETURN_IF_ERROR(progress(1.0 * text / texts.size()));
    const TokenSpan tokens = texts[text];
    const auto shape_at = [&](size_t i) {
      return i < tokens.size() ? spellings[tokens[i]].shape : kEdge;
    };
    for (size_t i = 0; i < tokens.size(); ++i) {
      const auto& [shape, value] = spellings[tokens[i]];
      if (!value) continue;
      add({text, *value}, false, shape, shape_at(i - 1));
      add({text, *value}, true, shape, shape_at(i + 1));
    }
  }
  std::vector<Series> varied;
  for (Series& series : all) {
    if (SortIfVaried(series)) varied.push_back(std::move(series));
  }
  return varied;
}

absl::StatusOr<Square> FigureCloseness(size_t size,
                                       absl::Span<const Series> series,
                                       const ProgressFn& progress) {
  constexpr size_t kSeriesPerReport = 256;
  std::vector<float> logs(size);
  for (size_t i = 0; i < logs.size(); ++i) logs[i] = std::log(i + 0.5);
  Square closeness(size);
  for (size_t i = 0; i < series.size(); ++i) {
    if (i % kSeriesPerReport == 0) {
      RETURN_IF_ERROR(progress(1.0 * i / series.size()));
    }
    AddSeries(series[i], logs, closeness);
  }
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) {
      closeness[a][b] = closeness[b][a] = closeness[a][b] + closeness[b][a];
    }
  }
  return closeness;
}

}  // namespace docdyn
