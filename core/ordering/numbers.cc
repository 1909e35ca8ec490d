#include "core/ordering/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/charconv.h"
#include "absl/strings/string_view.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// With fewer there is only same or different, which words tell already.
constexpr size_t kLeastValues = 3;

// A word as a figure's context: all figures with one suffix, such as "12th" and
// "20th", have the same shape.
struct Spelling {
  Token shape = 0;
  std::optional<double> value;
};

struct Figure {
  uint32_t text = 0;
  double value = 0;
};

std::vector<Spelling> ReadSpellings(absl::Span<const std::string> words) {
  std::vector<Spelling> spellings(words.size());
  absl::flat_hash_map<absl::string_view, Token> shape_of_suffix;
  for (Token token = 0; token < words.size(); ++token) {
    const absl::string_view word = words[token];
    spellings[token].shape = token;
    if (word.empty() || !absl::ascii_isdigit(word.front())) continue;
    double value = 0;
    const char* end = absl::from_chars(word.data(), word.data() + word.size(),
                                       value, absl::chars_format::fixed)
                          .ptr;
    const absl::string_view suffix = word.substr(end - word.data());
    spellings[token] = {
        shape_of_suffix.try_emplace(suffix, token).first->second, value};
  }
  return spellings;
}

// Each series has the first figure that each text gives in its context.
std::vector<std::vector<Figure>> FindSeries(
    absl::Span<const TokenSpan> texts, absl::Span<const Spelling> spellings) {
  constexpr Token kEdge = std::numeric_limits<Token>::max();
  std::vector<std::vector<Figure>> series;
  absl::flat_hash_map<std::tuple<bool, Token, Token>, size_t> by_context;
  for (uint32_t text = 0; text < texts.size(); ++text) {
    const TokenSpan tokens = texts[text];
    for (size_t position = 0; position < tokens.size(); ++position) {
      const auto& [shape, value] = spellings[tokens[position]];
      if (!value) continue;
      for (const bool after : {false, true}) {
        const size_t beside = after ? position + 1 : position - 1;
        const Token context =
            beside < tokens.size() ? spellings[tokens[beside]].shape : kEdge;
        const auto [found, is_new] =
            by_context.try_emplace({after, shape, context}, series.size());
        if (is_new) series.emplace_back();
        std::vector<Figure>& figures = series[found->second];
        if (is_new || figures.back().text != text) {
          figures.push_back({text, *value});
        }
      }
    }
  }
  return series;
}

// `logs[i]` is the logarithm of i + 1/2.
void AddSeries(std::vector<Figure>& figures, absl::Span<const float> logs,
               Square& closeness) {
  const size_t count = figures.size();
  std::ranges::sort(figures, {}, [](const Figure& figure) {
    return std::pair(figure.value, figure.text);
  });
  // Figures equal to the i-th take up the places from first[i] to last[i].
  std::vector<uint32_t> first(count);
  std::vector<uint32_t> last(count);
  size_t values = 0;
  for (size_t i = 0, end = 0; i < count; ++values) {
    while (end < count && figures[end].value == figures[i].value) ++end;
    std::fill(&first[i], &first[i] + (end - i), i);
    std::fill(&last[i], &last[i] + (end - i), end - 1);
    i = end;
  }
  if (values < kLeastValues) return;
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

absl::StatusOr<Square> NumberCloseness(absl::Span<const TokenSpan> texts,
                                       absl::Span<const std::string> words,
                                       const ProgressFn& progress) {
  constexpr size_t kSeriesPerReport = 256;
  std::vector<float> logs(texts.size());
  for (size_t i = 0; i < logs.size(); ++i) logs[i] = std::log(i + 0.5);
  Square closeness(texts.size());
  std::vector<std::vector<Figure>> series =
      FindSeries(texts, ReadSpellings(words));
  for (size_t i = 0; i < series.size(); ++i) {
    if (i % kSeriesPerReport == 0)
      RETURN_IF_ERROR(progress(1.0 * i / series.size()));
    if (series[i].size() >= kLeastValues) AddSeries(series[i], logs, closeness);
  }
  for (size_t a = 0; a < texts.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      closeness[a][b] = closeness[b][a] = closeness[a][b] + closeness[b][a];
    }
  }
  return closeness;
}

}  // namespace docdyn
