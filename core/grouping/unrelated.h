#ifndef DOCDYN_CORE_GROUPING_UNRELATED_H_
#define DOCDYN_CORE_GROUPING_UNRELATED_H_

#include <string>

#include "absl/types/span.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// Whether some texts are plainly not one story: they share few words, and even
// coarse clusters of a sample are all small. It takes a bounded time.
bool AreUnrelated(const TokenCorpus& texts,
                  absl::Span<const std::string> words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_UNRELATED_H_
