#include "core/output/results_layout.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace docdyn::layout {
namespace {

double WholeSeconds(absl::Time time) { return absl::ToUnixSeconds(time); }

double Fraction(absl::Time time) {
  return absl::ToDoubleSeconds(
      time - absl::FromUnixSeconds(absl::ToUnixSeconds(time)));
}

absl::Time JoinTime(double seconds, double fraction) {
  return absl::UnixEpoch() + absl::Seconds(seconds) + absl::Seconds(fraction);
}

template <typename Row>
Rows<Row>& Table(ClusterRows& rows) {
  return std::get<Rows<Row>>(rows);
}

void AddDocument(const DocumentResult& document, ClusterRows& rows) {
  const uint32_t index = Table<DocumentRow>(rows).size();
  DocumentRow row{.words = document.words,
                  .source = document.metadata.source,
                  .time = std::numeric_limits<double>::quiet_NaN(),
                  .position = document.placement.position,
                  .parent = kAbsent,
                  .date_contradicted = document.placement.date_contradicted,
                  .fragment = document.fragment,
                  .perplexity = document.perplexity};
  if (const auto& time = document.metadata.time) {
    row.time = WholeSeconds(time->start);
    row.time_fraction = Fraction(time->start);
    row.time_precision = static_cast<int8_t>(time->precision);
    row.utc_offset = time->utc_offset;
  }
  if (document.parent) {
    row.parent = document.parent->index;
    row.parent_distance = document.parent->distance;
  }
  Table<DocumentRow>(rows).push_back(std::move(row));
  if (const auto& estimate = document.placement.estimate) {
    Table<EstimateRow>(rows).push_back(
        {index, WholeSeconds(estimate->time), Fraction(estimate->time),
         WholeSeconds(estimate->earliest), Fraction(estimate->earliest),
         WholeSeconds(estimate->latest), Fraction(estimate->latest)});
  }
  for (const auto& [name, value] : document.metadata.extra) {
    Table<FieldRow>(rows).push_back({index, name, value});
  }
  for (const SummarySentence& sentence : document.summary) {
    Table<SentenceRow>(rows).push_back({index, sentence.number, sentence.text});
  }
}

DocumentResult ToDocument(DocumentRow row, std::string id) {
  DocumentResult document{
      .metadata = {.id = std::move(id), .source = std::move(row.source)},
      .words = row.words,
      .placement = {.position = row.position,
                    .date_contradicted = row.date_contradicted != 0},
      .fragment = row.fragment != 0,
      .perplexity = row.perplexity};
  if (!std::isnan(row.time)) {
    document.metadata.time = {JoinTime(row.time, row.time_fraction),
                              static_cast<Precision>(row.time_precision),
                              row.utc_offset};
  }
  if (row.parent != kAbsent) {
    document.parent = {static_cast<uint32_t>(row.parent), row.parent_distance};
  }
  return document;
}

// Each of these returns whether the rows were sound.

bool TakeDocuments(ClusterRows& rows, std::vector<std::string> ids,
                   std::vector<DocumentResult>& documents) {
  const size_t count = ids.size();
  if (Table<DocumentRow>(rows).size() != count) return false;
  for (DocumentRow& row : Table<DocumentRow>(rows)) {
    if (row.parent < kAbsent || std::cmp_greater_equal(row.parent, count) ||
        row.time_precision < 0 ||
        row.time_precision > static_cast<int8_t>(Precision::kInstant)) {
      return false;
    }
    documents.push_back(
        ToDocument(std::move(row), std::move(ids[documents.size()])));
  }
  for (const EstimateRow& row : Table<EstimateRow>(rows)) {
    if (row.document >= count) return false;
    documents[row.document].placement.estimate = {
        JoinTime(row.time, row.time_fraction),
        JoinTime(row.earliest, row.earliest_fraction),
        JoinTime(row.latest, row.latest_fraction)};
  }
  for (FieldRow& row : Table<FieldRow>(rows)) {
    if (row.document >= count) return false;
    documents[row.document].metadata.extra[row.name] = std::move(row.value);
  }
  for (SentenceRow& row : Table<SentenceRow>(rows)) {
    if (row.document >= count) return false;
    documents[row.document].summary.push_back(
        {row.number, std::move(row.text)});
  }
  return true;
}

bool TakeRankings(ClusterRows& rows, absl::Span<const Method> methods,
                  ClusterResult& result) {
  const size_t count = result.documents.size();
  if (Table<RankRow>(rows).size() !=
      Table<EvaluationRow>(rows).size() * count) {
    return false;
  }
  auto rank = Table<RankRow>(rows).begin();
  for (const EvaluationRow& row : Table<EvaluationRow>(rows)) {
    if (row.method >= methods.size()) return false;
    Ranking ranking{
        .method = methods[row.method],
        .without_root = {row.n, row.tau, row.p},
        .with_root = {row.n_with_root, row.tau_with_root, row.p_with_root},
        .length_tau = row.length_tau};
    for (; ranking.ranks.size() < count; ++rank) {
      ranking.scores.push_back(rank->score);
      ranking.ranks.push_back(rank->rank);
    }
    result.rankings.push_back(std::move(ranking));
  }
  return true;
}

// Whether each node follows its parent, and each document has one node.
bool IsSound(const Tree& tree, size_t documents) {
  std::vector<bool> seen(documents);
  for (int32_t node = 0; std::cmp_less(node, tree.parent.size()); ++node) {
    const int32_t parent = tree.parent[node];
    if (parent >= node || parent < (node == 0 ? Tree::kNone : 0)) return false;
    if (tree.document[node] == Tree::kNone) continue;
    const size_t document = tree.document[node];
    if (document >= documents || seen[document]) return false;
    seen[document] = true;
  }
  return std::ranges::count(seen, false) == 0;
}

bool TakeTrees(ClusterRows& rows, absl::Span<const Method> methods,
               ClusterResult& result) {
  for (const TreeRow& row : Table<TreeRow>(rows)) {
    Tree tree;
    for (const NodeRow& node : Table<NodeRow>(rows)) {
      if (node.method != row.method) continue;
      tree.parent.push_back(node.parent);
      tree.length.push_back(node.length);
      tree.document.push_back(node.document);
    }
    if (row.method >= methods.size() ||
        !IsSound(tree, result.documents.size())) {
      return false;
    }
    result.trees.push_back({methods[row.method],
                            {std::move(tree),
                             {row.sum_of_squares, row.average_percent_sd,
                              row.percent_deviation}}});
  }
  return true;
}

}  // namespace

ClusterRows ToRows(const ClusterResult& result, const std::string& key,
                   absl::Span<const Method> methods) {
  const auto place_of = [&](Method method) -> uint32_t {
    return std::ranges::find(methods, method) - methods.begin();
  };
  ClusterRows rows;
  Table<ClusterRow>(rows).push_back(
      {result.name, key, result.group, result.status.raw_code(),
       std::string(result.status.message()),
       result.root ? static_cast<int32_t>(*result.root) : kAbsent});
  for (const std::string& note : result.notes) {
    Table<NoteRow>(rows).push_back({note});
  }
  Table<DocumentRow>(rows).reserve(result.documents.size());
  for (const DocumentResult& document : result.documents) {
    AddDocument(document, rows);
  }
  for (const Ranking& ranking : result.rankings) {
    const uint32_t method = place_of(ranking.method);
    const auto& [n, tau, p] = ranking.without_root;
    Table<EvaluationRow>(rows).push_back(
        {method, n, tau, p, ranking.with_root.count, ranking.with_root.tau,
         ranking.with_root.p, ranking.length_tau});
    for (uint32_t i = 0; i < ranking.ranks.size(); ++i) {
      Table<RankRow>(rows).push_back(
          {method, i, ranking.scores[i], ranking.ranks[i]});
    }
  }
  for (const MethodTree& fitted : result.trees) {
    const uint32_t method = place_of(fitted.method);
    const auto& [tree, quality] = fitted.fit;
    Table<TreeRow>(rows).push_back({method, quality.sum_of_squares,
                                    quality.average_percent_standard_deviation,
                                    quality.percent_deviation});
    for (size_t node = 0; node < tree.parent.size(); ++node) {
      Table<NodeRow>(rows).push_back(
          {method, tree.parent[node], tree.length[node], tree.document[node]});
    }
  }
  return rows;
}

absl::StatusOr<ClusterResult> FromRows(ClusterRows rows,
                                       std::vector<std::string> ids,
                                       absl::Span<const Method> methods) {
  ClusterRow& cluster = Table<ClusterRow>(rows).front();
  ClusterResult result{
      .name = std::move(cluster.name),
      .group = std::move(cluster.group),
      .status = absl::Status(static_cast<absl::StatusCode>(cluster.error_code),
                             cluster.error)};
  if (cluster.root != kAbsent) result.root = cluster.root;
  for (NoteRow& note : Table<NoteRow>(rows)) {
    result.notes.push_back(std::move(note.text));
  }
  if ((result.root && *result.root >= ids.size()) ||
      !TakeDocuments(rows, std::move(ids), result.documents) ||
      !TakeRankings(rows, methods, result) ||
      !TakeTrees(rows, methods, result)) {
    return absl::DataLossError("its tables disagree");
  }
  return result;
}

}  // namespace docdyn::layout
