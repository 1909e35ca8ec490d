#include "engine/replicate_work.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/base/digest.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "core/distance/packed_rows.h"
#include "core/lineage/support.h"
#include "engine/messages.h"
#include "engine/task.h"

namespace docdyn {
namespace {

// Quick replicates go several to a task, which then takes about this long.
constexpr double kReplicateTaskSeconds = 0.05;

std::string ReplicateKey(size_t cluster, int sentences, uint32_t replicate) {
  return absl::StrCat(cluster, "/replicate/", sentences, "/", replicate);
}

Block PackTexts(const TokenCorpus& texts) {
  auto block = std::make_shared<std::string>();
  for (size_t text = 0; text < texts.size(); ++text)
    AppendPackedRow(texts[text], *block);
  return block;
}

absl::StatusOr<TokenCorpus> UnpackTexts(absl::string_view block) {
  std::vector<PackedRow> rows;
  RETURN_IF_ERROR(PackedRow::Parse(block, rows));
  TokenCorpus texts;
  std::vector<Token> words;
  for (const PackedRow& row : rows) {
    words.resize(row.size());
    row.Unpack(words.data(), std::identity());
    texts.Add(words);
  }
  return texts;
}

absl::StatusOr<std::vector<Split>> DecodeSplits(absl::string_view bytes) {
  wire::Splits message;
  if (!message.ParseFromArray(bytes.data(), bytes.size())) {
    return absl::DataLossError("a replicate cannot be read");
  }
  return std::vector<Split>(message.splits().begin(), message.splits().end());
}

absl::Status ComputeReplicates(const TaskInput& input, OutputFn give) {
  wire::Replicates request;
  if (input.blocks.size() != 1 ||
      !request.ParseFromArray(input.request.data(), input.request.size())) {
    return absl::DataLossError("a request for replicates cannot be read");
  }
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(request.options()));
  ASSIGN_OR_RETURN(const TokenCorpus texts, UnpackTexts(input.blocks.front()));
  for (uint32_t i = 0; i < request.count(); ++i) {
    ASSIGN_OR_RETURN(const std::vector<Split> splits,
                     ReplicateSplits(texts, options.normalize, options.fit,
                                     request.first() + i, ProgressOrStop));
    wire::Splits message;
    message.mutable_splits()->Assign(splits.begin(), splits.end());
    give(i, message.SerializeAsString());
  }
  return absl::OkStatus();
}

bool WorkersReplicate(const RunState& state, size_t cluster,
                      const PreparedCluster& prepared) {
  const auto fits_message = [](const TextSet& set) {
    return (set.texts.token_count() + 2 * set.texts.size()) * sizeof(Token) <
           kMaxMessageBytes / 2;
  };
  return state.options.support > 0 &&
         state.plan.clusters[cluster].cost.shared_bytes <=
             state.plan.worker_bytes &&
         std::ranges::all_of(prepared.text_sets(), fits_message);
}

}  // namespace

extern const TaskKind kReplicateTask = {"replicate", ComputeReplicates};

namespace {

void AddReplicateTasks(const std::shared_ptr<const RunState>& state,
                       size_t cluster, const TextSet& set,
                       std::vector<Work>& tasks) {
  const uint32_t replicates = state->options.support;
  const double seconds =
      EstimateReplicateSeconds(set.texts.size(), set.texts.token_count());
  const auto most = static_cast<uint32_t>(
      std::clamp<double>(kReplicateTaskSeconds / seconds, 1, replicates));
  const Block block = PackTexts(set.texts);
  const std::string digest = Digest(*block);
  wire::Replicates request;
  *request.mutable_options() = ToProto(state->options);
  for (uint32_t first = 0; first < replicates; first += most) {
    request.set_first(first);
    request.set_count(std::min(most, replicates - first));
    Work& work = tasks.emplace_back(
        Work{.kind = &kReplicateTask,
             .traits = {.seconds = seconds * request.count(),
                        .memory_bytes =
                            state->plan.clusters[cluster].cost.shared_bytes,
                        .urgent = true,
                        .max_losses = kMaxTaskLosses},
             .input_bytes = block->size()});
    for (uint32_t i = 0; i < request.count(); ++i) {
      work.outputs.push_back(ReplicateKey(cluster, set.sentences, first + i));
    }
    work.describe =
        [=, bytes = request.SerializeAsString()](Assignment& assignment) {
          if (state->journal->Has(RunState::FailureKey(cluster)))
            return absl::CancelledError();
          assignment.task.set_request(bytes);
          assignment.AddBlock(block, digest);
          return absl::OkStatus();
        };
    work.check = [](uint32_t /*output*/, absl::string_view bytes) {
      return DecodeSplits(bytes).status();
    };
    work.give_up = [=](const absl::Status& last_loss) {
      state->AbandonCluster(cluster, last_loss);
      return std::vector<Work>();
    };
  }
}

}  // namespace

std::vector<Work> ReplicateTasks(const std::shared_ptr<const RunState>& state,
                                 size_t cluster,
                                 const PreparedCluster& prepared) {
  std::vector<Work> tasks;
  if (!WorkersReplicate(*state, cluster, prepared)) return tasks;
  const auto sets = prepared.text_sets();
  for (const Method method : state->options.methods) {
    if (!method.kind->fits_tree) continue;
    AddReplicateTasks(
        state, cluster,
        *std::ranges::find(sets, method.sentences, &TextSet::sentences), tasks);
  }
  return tasks;
}

StageContext::ReplicateFn ReplicateReader(const RunState& state, size_t cluster,
                                          const PreparedCluster& prepared) {
  if (!WorkersReplicate(state, cluster, prepared)) return nullptr;
  return [&state, cluster](
             int sentences,
             uint32_t replicate) -> absl::StatusOr<std::vector<Split>> {
    ASSIGN_OR_RETURN(
        const std::string bytes,
        state.journal->Get(ReplicateKey(cluster, sentences, replicate)));
    return DecodeSplits(bytes);
  };
}

}  // namespace docdyn
