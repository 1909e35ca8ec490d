#include "engine/grouping_work.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/grouping/flat.h"
#include "engine/job_run.h"
#include "engine/messages.h"
#include "engine/task.h"

namespace docdyn {
namespace {

// Each chunk pays for its own vocabulary, so they are as large as a task should
// be, unless a small corpus would then keep only one worker busy.
constexpr uint64_t kLeastChunkBytes = 250'000;
constexpr uint64_t kMostChunkBytes = 6'000'000;
constexpr uint64_t kChunksWanted = 8;

std::string CountsKey(size_t chunk) { return absl::StrCat("terms/", chunk); }
std::string TimesKey(size_t chunk) { return absl::StrCat("times/", chunk); }
std::string LinksKey(size_t shard) { return absl::StrCat("links/", shard); }

template <typename T>
std::string ArrayBytes(const std::vector<T>& array) {
  std::string bytes;
  AppendArray(array, bytes);
  return bytes;
}

template <typename T>
absl::StatusOr<std::vector<T>> ReadArray(Journal& journal,
                                         const std::string& key) {
  ASSIGN_OR_RETURN(const std::string stored, journal.Get(key));
  absl::string_view bytes = stored;
  std::vector<T> array;
  if (TakeArray(bytes, array) && bytes.empty()) return array;
  return absl::DataLossError(absl::StrCat("the result ", key, " is damaged"));
}

// The request is a batch of one cluster, which holds the chunk.
absl::Status ComputeCounts(const TaskInput& input, OutputFn give) {
  wire::Batch batch;
  if (!batch.ParseFromArray(input.request.data(), input.request.size()) ||
      batch.clusters_size() != 1) {
    return absl::DataLossError("a chunk of documents cannot be read");
  }
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(batch.options()));
  ASSIGN_OR_RETURN(
      const Cluster chunk,
      FromProto("",
                std::move(*batch.mutable_clusters(0)->mutable_documents())));
  std::vector<absl::string_view> texts;
  std::vector<TimeSpan> times;
  for (const Document& document : chunk.documents) {
    texts.emplace_back(document.text);
    times.push_back(TimeSpan::Of(document.metadata.time));
  }
  give(0, CountTerms(texts, options.tokenizer).Serialize());
  give(1, ArrayBytes(times));
  return absl::OkStatus();
}

absl::Status ComputeLinks(const TaskInput& input, OutputFn give) {
  ASSIGN_OR_RETURN(const std::vector<TextLink> links, FindLinks(input.request));
  give(0, ArrayBytes(links));
  return absl::OkStatus();
}

Work NeededWork(const TaskKind& kind, double seconds, uint64_t memory_bytes,
                const std::shared_ptr<Journal>& journal) {
  return {.kind = &kind,
          .traits = {.seconds = seconds,
                     .memory_bytes = memory_bytes,
                     .max_losses = kMaxTaskLosses},
          .progress_seconds = seconds,
          .give_up = [journal](const absl::Status& last_loss) {
            journal->Close(absl::AbortedError(absl::StrCat(
                "a task of finding the clusters failed ", kMaxTaskLosses,
                " times, last because ", last_loss.message())));
            return std::vector<Work>();
          }};
}

}  // namespace

extern const TaskKind kCountTask = {"count", ComputeCounts};
extern const TaskKind kLinkTask = {"link", ComputeLinks};

std::vector<DocumentChunk> DivideIntoChunks(const DocumentStore& documents) {
  uint64_t total = 0;
  for (uint32_t number = 0; number < documents.size(); ++number) {
    total += documents.LoadedBytes(number);
  }
  const uint64_t most =
      std::clamp(total / kChunksWanted, kLeastChunkBytes, kMostChunkBytes);
  std::vector<DocumentChunk> chunks;
  for (const auto& [name, cluster] : documents.clusters()) {
    for (const uint32_t number : cluster.documents) {
      const uint64_t bytes = documents.LoadedBytes(number);
      if (chunks.empty() || chunks.back().bytes + bytes > most) {
        chunks.emplace_back();
      }
      chunks.back().documents.push_back(number);
      chunks.back().bytes += bytes;
    }
  }
  return chunks;
}

Work CountTask(const std::shared_ptr<const DocumentStore>& documents,
               const AnalysisOptions& options, const DocumentChunk& chunk,
               size_t number, const std::shared_ptr<Journal>& journal) {
  Work work = NeededWork(kCountTask, kCountSecondsPerByte * chunk.bytes,
                         chunk.working_bytes(), journal);
  work.input_bytes = chunk.bytes;
  work.outputs = {CountsKey(number), TimesKey(number)};
  work.describe = [=](Assignment& assignment) -> absl::Status {
    wire::Batch batch;
    *batch.mutable_options() = ToProto(options);
    ASSIGN_OR_RETURN(*batch.add_clusters()->mutable_documents(),
                     documents->Load(chunk.documents));
    assignment.task.set_request(batch.SerializeAsString());
    return absl::OkStatus();
  };
  return work;
}

Work LinkTask(const std::shared_ptr<const TextIndex>& index, size_t shard,
              const std::shared_ptr<Journal>& journal) {
  const uint64_t bytes = index->MostShardBytes(shard);
  Work work = NeededWork(
      kLinkTask,
      kLinkSecondsPerText * index->text_count() / index->shard_count(),
      4'000'000 + 3 * bytes + sizeof(uint32_t) * index->text_count(), journal);
  work.input_bytes = bytes;
  work.outputs = {LinksKey(shard)};
  work.describe = [=](Assignment& assignment) {
    assignment.task.set_request(index->Shard(shard));
    return absl::OkStatus();
  };
  return work;
}

absl::StatusOr<TermCounts> ReadTermCounts(Journal& journal, size_t chunk) {
  ASSIGN_OR_RETURN(const std::string bytes, journal.Get(CountsKey(chunk)));
  return TermCounts::Parse(bytes);
}

absl::StatusOr<std::vector<TimeSpan>> ReadTimes(Journal& journal,
                                                size_t chunk) {
  return ReadArray<TimeSpan>(journal, TimesKey(chunk));
}

absl::StatusOr<std::vector<TextLink>> ReadLinks(Journal& journal,
                                                size_t shard) {
  return ReadArray<TextLink>(journal, LinksKey(shard));
}

}  // namespace docdyn
