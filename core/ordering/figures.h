#ifndef DOCDYN_CORE_ORDERING_FIGURES_H_
#define DOCDYN_CORE_ORDERING_FIGURES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/square.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The number with which a word starts, as in "-2.5" or "12th", and what
// follows.
struct LeadingNumber {
  double value = 0;
  absl::string_view suffix;
};
std::optional<LeadingNumber> ReadLeadingNumber(absl::string_view word);

struct Figure {
  uint32_t text = 0;
  double value = 0;
};

// Figures that follow or precede the same word, such as "latitude 42" and
// "latitude 43", are taken to measure one thing. A series has the first such
// figure of each text that gives one, from the least.
using Series = std::vector<Figure>;

// Those that take three values or more. With fewer there is only same or
// different, which the words tell already.
absl::StatusOr<std::vector<Series>> FindSeries(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const ProgressFn& progress);

// How close the figures of every two of `size` texts are. Each series adds how
// surprisingly few other texts lie between the two, in nats, less the mean of
// that over the series.
absl::StatusOr<Square> FigureCloseness(size_t size,
                                       absl::Span<const Series> series,
                                       const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_FIGURES_H_
