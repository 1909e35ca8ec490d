// The first step of analysis: from a cluster's documents to its tokens.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/analyze.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/analysis/options.h"
#include "core/analysis/stage.h"
#include "core/analysis/summarize.h"
#include "core/base/message.h"
#include "core/base/progress.h"
#include "core/base/status_macros.h"
#include "core/document/document.h"
#include "core/text/tokenizer.h"

namespace docdyn {
namespace {

using Documents = std::vector<Document*>;

// Such as "S1" (corpus.jsonl line 12).
std::string Locate(const Document& document) {
  return absl::StrCat(
      Quoted(document.metadata.id),
      document.origin.empty() ? "" : absl::StrCat(" (", document.origin, ")"));
}

absl::StatusOr<Documents> SortById(Cluster& cluster) {
  Documents documents;
  documents.reserve(cluster.documents.size());
  for (Document& document : cluster.documents) documents.push_back(&document);
  std::ranges::sort(documents, {}, [](const Document* document) {
    return std::tie(document->metadata.id, document->origin);
  });
  for (size_t i = 1; i < documents.size(); ++i) {
    if (documents[i - 1]->metadata.id == documents[i]->metadata.id) {
      return absl::InvalidArgumentError(absl::StrCat(
          "two documents have the same id: ", Locate(*documents[i - 1]),
          " and ", Locate(*documents[i])));
    }
  }
  return documents;
}

std::vector<absl::string_view> TextsOf(const Documents& documents) {
  std::vector<absl::string_view> texts;
  texts.reserve(documents.size());
  for (const Document* document : documents) texts.emplace_back(document->text);
  return texts;
}

absl::StatusOr<std::optional<uint32_t>> FindMarkedRoot(
    const Documents& documents) {
  std::optional<uint32_t> root;
  for (uint32_t i = 0; i < documents.size(); ++i) {
    if (!documents[i]->root) continue;
    if (root) {
      return absl::InvalidArgumentError(absl::StrCat(
          "a cluster has one root, but both ", Locate(*documents[*root]),
          " and ", Locate(*documents[i]), " are marked as it"));
    }
    root = i;
  }
  return root;
}

void ChooseGroup(const Documents& documents, ClusterResult& result) {
  std::set<absl::string_view> groups;
  for (const Document* document : documents) {
    if (!document->group.empty()) groups.insert(document->group);
  }
  if (groups.empty()) return;
  result.group = std::string(*groups.begin());
  if (groups.size() > 1) {
    result.notes.push_back(
        {absl::StrCat("the documents name ", groups.size(), " groups, such as ",
                      Quoted(*groups.rbegin()), "; the cluster counts under ",
                      Quoted(result.group))});
  }
}

// The documents run from short to long.
void NoteEmptyTexts(ClusterResult& result) {
  const auto empty =
      std::ranges::count(result.documents, 0U, &DocumentResult::words);
  if (empty == 0) return;
  result.notes.push_back({absl::StrCat(
      Quoted(result.documents.front().id),
      empty == 1 ? " has" : absl::StrCat(" and ", empty - 1, " more have"),
      " no words")});
}

}  // namespace

std::string MatrixName(int sentences) {
  if (sentences == 0) return kFullTextMatrix;
  return absl::StrCat(kFullTextMatrix, "-summ", sentences);
}

std::vector<std::string> MatrixNames(const AnalysisOptions& options) {
  if (!NeedsDistances(options)) return {};
  std::vector<std::string> names = {kFullTextMatrix};
  for (const Method method : options.methods) {
    if (method.sentences > 0) names.push_back(MatrixName(method.sentences));
  }
  return names;
}

absl::StatusOr<PreparedCluster> PreparedCluster::Create(
    Cluster cluster, const AnalysisOptions& options,
    const ProgressFn& progress) {
  // Tokenize orders the texts by their words, and keeps this order for ties.
  ASSIGN_OR_RETURN(const Documents by_id, SortById(cluster));
  TokenizedTexts tokenized = Tokenize(TextsOf(by_id), options.tokenizer);
  Documents documents;
  documents.reserve(by_id.size());
  for (const uint32_t i : tokenized.source_index) documents.push_back(by_id[i]);

  PreparedCluster prepared;
  prepared.options_ = options;
  if (!options.distances_only()) {
    ASSIGN_OR_RETURN(prepared.marked_root_, FindMarkedRoot(documents));
  }
  ClusterResult& known = prepared.known_;
  known.name = std::move(cluster.name);
  known.methods = options.methods;
  known.documents.reserve(documents.size());
  for (Document* document : documents) {
    Metadata& metadata = document->metadata;
    known.documents.push_back({.input_index = static_cast<uint32_t>(
                                   document - cluster.documents.data()),
                               .id = std::move(metadata.id),
                               .time = metadata.time,
                               .source = std::move(metadata.source),
                               .words = static_cast<uint32_t>(
                                   tokenized.corpus[known.size()].size())});
  }
  ChooseGroup(documents, known);
  prepared.text_sets_.push_back({0, std::move(tokenized.corpus)});
  if (options.distances_only()) return prepared;

  prepared.spellings_ = std::move(tokenized.words);
  NoteEmptyTexts(known);
  if (options.uses_summaries()) {
    ASSIGN_OR_RETURN(
        const ClusterSummaries summaries,
        ClusterSummaries::Create(
            TextsOf(documents), options.tokenizer,
            std::ranges::max(options.methods, {}, &Method::sentences).sentences,
            PartOf(progress, 0.2, 0.9)));
    known.sentences = summaries.Chosen();
    for (const Method method : options.methods) {
      if (method.sentences == 0) continue;
      prepared.text_sets_.push_back(
          {method.sentences, summaries.Words(method.sentences)});
    }
  }
  if (AnyStage(options, &Stage::reads_texts)) {
    for (Document* document : documents) {
      prepared.texts_.push_back(std::move(document->text));
    }
  }
  return prepared;
}

absl::Span<const TextSet> PreparedCluster::text_sets() const {
  if (!NeedsDistances(options_)) return {};
  return text_sets_;
}

}  // namespace docdyn
