#include "core/analysis/stage.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

extern const Stage kTimelineStage, kParentsStage, kModelStage, kLengthStage,
    kDistanceStage, kTreeStage, kSupportStage, kEvaluationStage, kTraceStage,
    kUnrelatedStage;

absl::Span<const Stage* const> Stages() {
  // The timeline chooses the root, which the methods need.
  static constexpr std::array kStages = {
      &kTimelineStage, &kParentsStage,  &kModelStage,   &kLengthStage,
      &kDistanceStage, &kTreeStage,     &kSupportStage, &kEvaluationStage,
      &kTraceStage,    &kUnrelatedStage};
  return kStages;
}

uint64_t ClusterSize::CountWords(absl::string_view text) {
  // A character of three bytes or more starts with one from 0xE0.
  const auto starts_word = [](uint8_t before, uint8_t byte) {
    return static_cast<uint8_t>((before <= ' ') & (byte > ' ')) |
           (byte >= 0xE0);
  };
  constexpr size_t kBlock = 64;  // A fixed size lets the compiler vectorise.
  uint64_t words = 1;
  size_t at = 1;
  for (; at + kBlock <= text.size(); at += kBlock) {
    uint8_t in_block = 0;
    for (size_t i = 0; i < kBlock; ++i)
      in_block += starts_word(text[at + i - 1], text[at + i]);
    words += in_block;
  }
  for (; at < text.size(); ++at) words += starts_word(text[at - 1], text[at]);
  return words;
}

bool Stage::RunsWith(const AnalysisOptions& options) const {
  if (options.distances_only()) return false;
  if (wanted != nullptr) return wanted(options);
  return std::ranges::any_of(methods, [&](const MethodKind& kind) {
    return std::ranges::count(options.methods, &kind, &Method::kind) > 0;
  });
}

bool AnyStage(const AnalysisOptions& options, bool Stage::* reads) {
  return std::ranges::any_of(Stages(), [&](const Stage* stage) {
    return stage->*reads && stage->RunsWith(options);
  });
}

std::vector<uint32_t> StageContext::Chosen(const MethodKind& kind) const {
  std::vector<uint32_t> chosen;
  for (uint32_t method = 0; method < result.methods.size(); ++method) {
    if (result.methods[method].kind == &kind) chosen.push_back(method);
  }
  return chosen;
}

void StageContext::Score(uint32_t method,
                         absl::FunctionRef<double(size_t)> score) {
  if (!result.root) return;
  result.ranks.resize(result.methods.size() * result.size());
  for (uint32_t document = 0; document < result.size(); ++document) {
    result.ranks[method * result.size() + document] = {method, document,
                                                       score(document)};
  }
}

}  // namespace docdyn
