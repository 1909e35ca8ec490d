#include "core/analysis/stage.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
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
