// The baseline `length`: longer texts are later.

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "core/analysis/stage.h"

namespace docdyn {
namespace {

constexpr MethodKind kLength = {
    .name = "length", .place = 60, .baseline = true};

absl::Status ScoreByLength(StageContext& cluster,
                           const ProgressFn& /*progress*/) {
  for (const uint32_t method : cluster.Chosen(kLength)) {
    cluster.Score(method, [&](size_t i) { return cluster.tokens[i].size(); });
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kLengthStage = {.methods = {&kLength, 1},
                                   .run = ScoreByLength};

}  // namespace docdyn
