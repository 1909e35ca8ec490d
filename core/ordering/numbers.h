#ifndef DOCDYN_CORE_ORDERING_NUMBERS_H_
#define DOCDYN_CORE_ORDERING_NUMBERS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/square.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// How close the figures of every two texts are. Figures that follow or precede
// the same word, such as "latitude 42" and "latitude 43", are taken to measure
// one thing. Each such series adds how surprisingly few other texts lie between
// the two, in nats, less the mean of that over the series.
absl::StatusOr<Square> NumberCloseness(absl::Span<const TokenSpan> texts,
                                       absl::Span<const std::string> words,
                                       const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_NUMBERS_H_
