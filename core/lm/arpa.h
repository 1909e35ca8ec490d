#ifndef DOCDYN_CORE_LM_ARPA_H_
#define DOCDYN_CORE_LM_ARPA_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/lm/trigram_model.h"

namespace docdyn {

// `model` in the ARPA back-off format, sorted by spelling. `words` spells each
// token. INVALID_ARGUMENT if its text was too short to give probabilities, or
// holds the format's name for the unknown word, "<UNK>".
absl::StatusOr<std::string> FormatArpa(const TrigramModel& model,
                                       absl::Span<const std::string> words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_LM_ARPA_H_
