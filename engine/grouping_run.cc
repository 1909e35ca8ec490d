#include "engine/grouping_run.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/grouping/clusters.h"
#include "engine/grouping_work.h"
#include "engine/job_plan.h"
#include "engine/job_run.h"

namespace docdyn {
namespace {

// The store's index, and a sketch with its postings, links and merge.
constexpr uint64_t kGroupingBytesPerDocument = 700;
constexpr uint64_t kGroupingBytesPerTerm = 64;
constexpr double kSketchSecondsPerByte = 2e-9;
constexpr double kChooseSecondsPerText = 5e-6;
constexpr size_t kUsualClusterSize = 20;
// The extra field that the readers give a row which has no id.
constexpr char kInputRow[] = "input_row";

struct GroupingCost {
  double seconds() const {
    return estimate.worker_seconds + estimate.central_seconds;
  }

  StudyEstimate estimate;
  uint64_t bytes = 0;  // Of the documents.
  uint64_t central_bytes = 0;
};

absl::StatusOr<GroupingCost> CostOfGrouping(
    const Engine& engine, absl::Span<const DocumentChunk> chunks) {
  GroupingCost cost;
  uint64_t documents = 0;
  uint64_t task_bytes = 0;
  for (const DocumentChunk& chunk : chunks) {
    documents += chunk.documents.size();
    cost.bytes += chunk.bytes;
    task_bytes = std::max(task_bytes, chunk.working_bytes());
  }
  if (documents > kMaxIndexedTexts) {
    return absl::ResourceExhaustedError(
        absl::StrCat("clusters can be found among ", kMaxIndexedTexts,
                     " documents at most, and there are ", documents));
  }
  // Heaps' law, with room for names and figures.
  const uint64_t terms =
      std::min<uint64_t>(cost.bytes / 4, 30 * std::pow(cost.bytes, 0.55));
  // Chunks are read back, several at a time, within the memory of one task.
  cost.central_bytes = kGroupingBytesPerDocument * documents +
                       kGroupingBytesPerTerm * terms + task_bytes;
  if (!engine.local) task_bytes = 0;
  const uint64_t needed =
      engine.overhead_bytes + cost.central_bytes + task_bytes;
  if (needed > engine.memory_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "finding the clusters of ", documents, " documents needs ",
        FormatBytes(needed), " of memory (", needed,
        " bytes), and the limit is ", FormatBytes(engine.memory_bytes),
        ". Raise ", engine.local ? "" : "the coordinator's ",
        "--memory, or divide the input"));
  }
  cost.estimate = {
      .worker_seconds =
          kCountSecondsPerByte * cost.bytes + kLinkSecondsPerText * documents,
      .central_seconds = kSketchSecondsPerByte * cost.bytes +
                         kChooseSecondsPerText * documents,
      .memory_bytes = std::min(engine.memory_bytes,
                               needed + (engine.threads - 1) * task_bytes),
      .disk_bytes = cost.bytes + 150 * documents};
  return cost;
}

// Documents have their places in the chunks for numbers, until the last step.
class GroupingSteps {
 public:
  GroupingSteps(JobRun& run, const StudySpec& spec,
                std::shared_ptr<Journal> journal)
      : run_(run), spec_(spec), journal_(std::move(journal)) {
    for (const auto& [name, given] : spec.documents->clusters()) {
      stored_.insert(stored_.end(), given.documents.begin(),
                     given.documents.end());
      settings_.resize(stored_.size(),
                       {static_cast<uint32_t>(prefixes_.size())});
      prefixes_.push_back(name == kDefaultCluster ? "" : name + "/");
    }
  }

  absl::StatusOr<Grouping> Run(absl::Span<const DocumentChunk> chunks,
                               const GroupingCost& cost) {
    RETURN_IF_ERROR(CountAllTerms(chunks));
    CorpusSketch corpus;
    std::shared_ptr<const TextIndex> index;
    const auto sketch = [&](const ProgressFn& progress) -> absl::Status {
      const auto load = std::bind_front(ReadTermCounts, std::ref(*journal_));
      ASSIGN_OR_RETURN(corpus, SketchCorpus(std::exchange(settings_, {}),
                                            chunks.size(), load, progress));
      index = std::make_shared<TextIndex>(corpus);
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(run_.RunCentrally(
        "weighing words", kSketchSecondsPerByte * cost.bytes, sketch));
    ASSIGN_OR_RETURN(std::vector<TextLink> links,
                     FindAllLinks(std::exchange(index, {})));
    Grouping grouping;
    const auto choose = [&](const ProgressFn& progress) -> absl::Status {
      ASSIGN_OR_RETURN(
          const std::vector<FoundCluster> found,
          ChooseClusters(std::move(corpus), std::move(links),
                         spec_.options.granularity, PartOf(progress, 0, 0.7)));
      ASSIGN_OR_RETURN(std::vector<std::string> labels,
                       Label(found, PartOf(progress, 0.7, 1)));
      grouping = Gather(found, std::move(labels));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(run_.RunCentrally(
        "finding clusters", kChooseSecondsPerText * stored_.size(), choose));
    return grouping;
  }

 private:
  absl::Status Complete(std::vector<Work> tasks) {
    std::vector<std::string> keys;
    for (const Work& task : tasks) {
      keys.insert(keys.end(), task.outputs.begin(), task.outputs.end());
    }
    run_.Submit(std::move(tasks));
    for (const std::string& key : keys) RETURN_IF_ERROR(run_.Await({key}));
    return absl::OkStatus();
  }

  absl::Status CountAllTerms(absl::Span<const DocumentChunk> chunks) {
    std::vector<Work> tasks;
    for (const DocumentChunk& chunk : chunks) {
      tasks.push_back(CountTask(spec_.documents, spec_.options, chunk,
                                tasks.size(), journal_));
    }
    RETURN_IF_ERROR(Complete(std::move(tasks)));
    auto setting = settings_.begin();
    for (size_t chunk = 0; chunk < chunks.size(); ++chunk) {
      ASSIGN_OR_RETURN(const auto times, ReadTimes(*journal_, chunk));
      if (times.size() != chunks[chunk].documents.size()) {
        return absl::DataLossError("a result is of other documents");
      }
      for (const TimeSpan& time : times) setting++->time = time;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<TextLink>> FindAllLinks(
      std::shared_ptr<const TextIndex> index) {
    const size_t texts = index->text_count();
    const size_t shards = index->shard_count();
    std::vector<Work> tasks(shards);
    for (size_t shard = 0; shard < shards; ++shard) {
      tasks[shard] = LinkTask(index, shard, journal_);
    }
    index.reset();  // It goes with the last task.
    RETURN_IF_ERROR(Complete(std::move(tasks)));
    std::vector<TextLink> links;
    links.reserve(kMostLinksOfText * texts);
    for (size_t shard = 0; shard < shards; ++shard) {
      ASSIGN_OR_RETURN(const auto some, ReadLinks(*journal_, shard));
      for (const TextLink link : some) {
        if (std::max(link.from, link.to) >= texts) {
          return absl::DataLossError("a result links texts that do not exist");
        }
        links.push_back(link);
      }
    }
    return links;
  }

  // Reads one text of each cluster, a few megabytes at a time.
  absl::StatusOr<std::vector<std::string>> Label(
      absl::Span<const FoundCluster> found, const ProgressFn& progress) const {
    std::vector<std::string> labels;
    while (labels.size() < found.size()) {
      RETURN_IF_ERROR(progress(1.0 * labels.size() / found.size()));
      std::vector<uint32_t> numbers;
      std::vector<absl::Span<const TermHash>> terms;
      uint64_t bytes = 0;
      for (const FoundCluster& cluster : found.subspan(labels.size())) {
        numbers.push_back(stored_[cluster.typical_document]);
        terms.emplace_back(cluster.terms);
        bytes += spec_.documents->LoadedBytes(numbers.back());
        if (bytes > 4'000'000) break;
      }
      ASSIGN_OR_RETURN(const DocumentMessages documents,
                       spec_.documents->Load(numbers));
      std::vector<absl::string_view> texts;
      for (const v1::Document& one : documents) texts.emplace_back(one.text());
      std::ranges::move(SpellLabels(texts, terms, spec_.options.tokenizer),
                        std::back_inserter(labels));
    }
    return labels;
  }

  Grouping Gather(absl::Span<const FoundCluster> found,
                  std::vector<std::string> labels) const {
    Grouping grouping;
    std::vector<bool> clustered(stored_.size());
    for (size_t i = 0; i < found.size(); ++i) {
      DocumentStore::ClusterIndex& cluster =
          grouping.clusters[prefixes_[found[i].part] + found[i].name];
      cluster.label = std::move(labels[i]);
      for (const uint32_t document : found[i].documents) {
        spec_.documents->AddToCluster(stored_[document], cluster);
        clustered[document] = true;
      }
    }
    for (size_t document = 0; document < stored_.size(); ++document) {
      if (!clustered[document])
        grouping.unclustered.push_back(stored_[document]);
    }
    return grouping;
  }

  JobRun& run_;
  const StudySpec& spec_;
  const std::shared_ptr<Journal> journal_;
  std::vector<uint32_t> stored_;  // Each document's number in the store.
  std::vector<DocumentSetting> settings_;
  std::vector<std::string> prefixes_;  // Of the clusters' names, by part.
};

}  // namespace

absl::StatusOr<StudyEstimate> AdmitGrouping(const Engine& engine,
                                            const DocumentStore& documents,
                                            const AnalysisOptions& options) {
  if (documents.size() == 0)
    return absl::InvalidArgumentError("there are no documents");
  ASSIGN_OR_RETURN(const GroupingCost cost,
                   CostOfGrouping(engine, DivideIntoChunks(documents)));
  DocumentStore::Clusters usual;
  for (uint32_t number = 0; number < documents.size(); ++number) {
    documents.AddToCluster(number,
                           usual[absl::StrCat(number / kUsualClusterSize)]);
  }
  // Should they not fit, it says nothing of the clusters that will be found.
  const absl::StatusOr<JobPlan> plan = JobPlan::Make(usual, options, engine);
  StudyEstimate estimate = plan.ok() ? plan->estimate : StudyEstimate();
  estimate.worker_seconds += cost.estimate.worker_seconds;
  estimate.central_seconds += cost.estimate.central_seconds;
  estimate.disk_bytes += cost.estimate.disk_bytes;
  estimate.memory_bytes =
      std::max(estimate.memory_bytes, cost.estimate.memory_bytes);
  return estimate;
}

absl::StatusOr<Grouping> RunGrouping(Engine& engine, const StudySpec& spec,
                                     const std::shared_ptr<Journal>& journal) {
  const std::vector<DocumentChunk> chunks = DivideIntoChunks(*spec.documents);
  ASSIGN_OR_RETURN(const GroupingCost cost, CostOfGrouping(engine, chunks));
  if (engine.local) {
    RETURN_IF_ERROR(
        engine.disk
            .Request(spec.journal.parent_path(), {cost.estimate.disk_bytes})
            .status());
  }
  ASSIGN_OR_RETURN(const std::unique_ptr<JobRun> run,
                   JobRun::Start(engine, spec, journal,
                                 {cost.seconds(), cost.central_bytes,
                                  JobPlan::IsSmall(cost.estimate)}));
  return GroupingSteps(*run, spec, journal).Run(chunks, cost);
}

absl::StatusOr<std::vector<UnclusteredDocument>> DescribeUnclustered(
    const DocumentStore& documents, absl::Span<const uint32_t> numbers) {
  std::vector<UnclusteredDocument> rows;
  rows.reserve(numbers.size());
  for (const uint32_t number : numbers) {
    ASSIGN_OR_RETURN(DocumentMessages messages, documents.Load({number}));
    ASSIGN_OR_RETURN(Cluster one, FromProto("", std::move(messages)));
    Document& document = one.documents.front();
    UnclusteredDocument& row = rows.emplace_back(UnclusteredDocument{
        std::move(document.cluster), std::move(document.metadata.id),
        document.metadata.time, std::move(document.metadata.source)});
    if (documents.extra_fields().contains(kInputRow)) {
      ASSIGN_OR_RETURN(Original given, documents.ReadOriginal(number));
      row.input_row = std::move(given.extra[kInputRow]);
    }
  }
  return rows;
}

}  // namespace docdyn
