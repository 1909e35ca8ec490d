#include "core/output/study_tables.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "core/output/document_columns.h"
#include "core/tree/newick.h"

namespace docdyn {
namespace {

constexpr char kClustersTable[] = "clusters.tsv";
constexpr char kComparisonsTable[] = "comparisons.tsv";
constexpr char kEvaluationTable[] = "evaluation.tsv";
constexpr char kGroupsTable[] = "groups.tsv";
constexpr char kRankingsTable[] = "rankings.tsv";
constexpr char kSentencesTable[] = "sentences.tsv";
constexpr char kSummaryTable[] = "summary.tsv";
constexpr char kTimelineTable[] = "timeline.tsv";
constexpr char kTreesTable[] = "trees.tsv";

bool FitsTrees(absl::Span<const Method> methods) {
  return std::ranges::count(methods, Method::Kind::kTree, &Method::kind) > 0;
}

bool UsesSummaries(absl::Span<const Method> methods) {
  return std::ranges::any_of(
      methods, [](Method method) { return method.sentences > 0; });
}

void AddSummaryHeader(Tsv& table) {
  table.Row("method", "clusters", "median_tau", "significant",
            "median_tau_with_root", "significant_with_root", "median_tau_low",
            "median_tau_high", "clusters_with_root", "median_tau_with_root_low",
            "median_tau_with_root_high");
}

void AddSummaryRow(const MethodSummary& summary, Tsv& table) {
  const TauSummary& plain = summary.without_root;
  const TauSummary& rooted = summary.with_root;
  table.Row(MethodName(summary.method), plain.clusters, plain.median.value,
            plain.significant, rooted.median.value, rooted.significant,
            plain.median.low, plain.median.high, rooted.clusters,
            rooted.median.low, rooted.median.high);
}

Tsv SummaryTable(const GroupSummary& study) {
  Tsv table;
  AddSummaryHeader(table);
  for (const MethodSummary& row : study.methods) AddSummaryRow(row, table);
  return table;
}

Tsv GroupsTable(absl::Span<const GroupSummary> groups) {
  Tsv table;
  table.Cells("group");
  AddSummaryHeader(table);
  for (const GroupSummary& group : groups) {
    for (const MethodSummary& row : group.methods) {
      table.Cells(group.group);
      AddSummaryRow(row, table);
    }
  }
  return table;
}

Tsv ComparisonsTable(absl::Span<const GroupSummary> groups) {
  Tsv table;
  table.Row("group", "first", "second", "clusters", "mean_difference", "low",
            "high", "first_better", "second_better");
  for (const GroupSummary& group : groups) {
    for (const MethodComparison& pair : group.comparisons) {
      const Estimate& difference = pair.mean_difference;
      table.Row(group.group, MethodName(pair.first), MethodName(pair.second),
                pair.clusters, difference.value, difference.low,
                difference.high, pair.first_better, pair.second_better);
    }
  }
  return table;
}

}  // namespace

std::vector<std::string> TableFileNames(absl::Span<const Method> methods,
                                        bool has_groups) {
  std::vector<std::string> names = {kClustersTable,   kComparisonsTable,
                                    kEvaluationTable, kRankingsTable,
                                    kSummaryTable,    kTimelineTable};
  if (has_groups) names.emplace_back(kGroupsTable);
  if (FitsTrees(methods)) names.emplace_back(kTreesTable);
  if (UsesSummaries(methods)) names.emplace_back(kSentencesTable);
  return names;
}

std::string TreeFileName(const std::string& key, Method method) {
  return absl::StrCat(kTreesFolder, "/", key,
                      method.sentences > 0 ? "." + MethodName(method) : "",
                      ".nwk");
}

StudyTables::StudyTables(const Path& folder, StudyInfo info)
    : folder_(folder),
      info_(std::move(info)),
      clusters_(folder / kClustersTable),
      timeline_(folder / kTimelineTable),
      rankings_(folder / kRankingsTable),
      evaluation_(folder / kEvaluationTable) {
  clusters_.Row("cluster", "group", "documents", "dated", "sources", "first",
                "last", "span_days", "root", "notes", "error");
  timeline_.Row("cluster", DocumentColumns(info_));
  rankings_.Row("cluster", "method", "id", "score", "rank");
  evaluation_.Row("cluster", "method", "n", "tau", "p", "tau_with_root",
                  "p_with_root", "n_with_root", "length_tau");
  if (FitsTrees(info_.options.methods)) {
    trees_.emplace(folder / kTreesTable)
        .Row("cluster", "method", "file", "sum_of_squares",
             "average_percent_sd", "percent_deviation");
  }
  if (UsesSummaries(info_.options.methods)) {
    sentences_.emplace(folder / kSentencesTable)
        .Row("cluster", "id", "choice", "sentence", "text");
  }
}

absl::Status StudyTables::Add(const ClusterResult& result,
                              const std::string& key) {
  AddProfile(result);
  RETURN_IF_ERROR(clusters_.FlushIfLong());
  RETURN_IF_ERROR(AddDocuments(result));
  RETURN_IF_ERROR(AddRankings(result));
  return AddTrees(result, key);
}

void StudyTables::AddProfile(const ClusterResult& result) {
  clusters_.Cells(result.name, result.group);
  if (result.status.ok()) {
    const ClusterProfile profile = ProfileOf(result);
    clusters_.Row(profile.documents, profile.dated, profile.sources,
                  profile.first, profile.last, profile.SpanDays(),
                  result.root ? result.documents[*result.root].metadata.id : "",
                  absl::StrJoin(result.notes, " | "), "");
  } else {
    clusters_.Row("", "", "", "", "", "", "", "", result.status.message());
  }
}

absl::Status StudyTables::AddDocuments(const ClusterResult& result) {
  for (const uint32_t index : TimelineOrder(result)) {
    timeline_.Cells(result.name);
    AddDocumentRow(info_, result, index, timeline_);
    RETURN_IF_ERROR(timeline_.FlushIfLong());
    if (!sentences_) continue;
    const DocumentResult& document = result.documents[index];
    for (int choice = 0; const SummarySentence& sentence : document.summary) {
      sentences_->Row(result.name, document.metadata.id, ++choice,
                      sentence.number, sentence.text);
    }
    RETURN_IF_ERROR(sentences_->FlushIfLong());
  }
  return absl::OkStatus();
}

absl::Status StudyTables::AddRankings(const ClusterResult& result) {
  std::vector<uint32_t> order = TimelineOrder(result);
  for (const Ranking& ranking : result.rankings) {
    const std::string method = MethodName(ranking.method);
    const Correlation& plain = ranking.without_root;
    const Correlation& rooted = ranking.with_root;
    evaluation_.Row(result.name, method, plain.count, plain.tau, plain.p,
                    rooted.tau, rooted.p, rooted.count, ranking.length_tau);
    std::ranges::sort(order, {}, [&](uint32_t index) {
      return std::tie(ranking.ranks[index],
                      result.documents[index].metadata.id);
    });
    for (const uint32_t index : order) {
      rankings_.Row(result.name, method, result.documents[index].metadata.id,
                    ranking.scores[index], ranking.ranks[index]);
      RETURN_IF_ERROR(rankings_.FlushIfLong());
    }
  }
  return evaluation_.FlushIfLong();
}

absl::Status StudyTables::AddTrees(const ClusterResult& result,
                                   const std::string& key) {
  if (result.trees.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(MakeFolder(folder_ / kTreesFolder));
  const std::vector<std::string> ids = DocumentIds(result);
  for (const auto& [method, fit] : result.trees) {
    const std::string file = TreeFileName(key, method);
    RETURN_IF_ERROR(WriteFile(folder_ / file, FormatNewick(fit.tree, ids)));
    trees_->Row(result.name, MethodName(method), file,
                fit.quality.sum_of_squares,
                fit.quality.average_percent_standard_deviation,
                fit.quality.percent_deviation);
  }
  return trees_->FlushIfLong();
}

absl::Status StudyTables::Finish(absl::Span<const GroupSummary> groups) {
  for (TsvFile* table : {&clusters_, &timeline_, &rankings_, &evaluation_}) {
    RETURN_IF_ERROR(table->Flush());
  }
  if (trees_) RETURN_IF_ERROR(trees_->Flush());
  if (sentences_) RETURN_IF_ERROR(sentences_->Flush());
  if (groups.size() > 1) {
    RETURN_IF_ERROR(WriteFile(folder_ / kGroupsTable,
                              GroupsTable(groups.subspan(1)).text()));
  }
  RETURN_IF_ERROR(
      WriteFile(folder_ / kComparisonsTable, ComparisonsTable(groups).text()));
  return WriteFile(folder_ / kSummaryTable, SummaryTable(groups[0]).text());
}

}  // namespace docdyn
