#include "rpc/result_messages.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "docdyn/worker/v1/worker_service.pb.h"
#include "rpc/status.h"
#include "rpc/time.h"

// An undefined number is NaN in a result, and absent from a message.
#define SET_IF_DEFINED(message, field, value) \
  if (!std::isnan(value)) (message).set_##field(value)
#define VALUE_OR_NAN(message, field)           \
  ((message).has_##field() ? (message).field() \
                           : std::numeric_limits<double>::quiet_NaN())

namespace docdyn {
namespace {

absl::Status Require(bool sound, absl::string_view part) {
  if (sound) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("an analysis has a corrupt ", part));
}

v1::Correlation CorrelationMessage(const Correlation& correlation) {
  v1::Correlation message;
  message.set_count(correlation.count);
  SET_IF_DEFINED(message, tau, correlation.tau);
  SET_IF_DEFINED(message, p, correlation.p);
  return message;
}

Correlation DecodeCorrelation(const v1::Correlation& message) {
  return {.count = message.count(),
          .tau = VALUE_OR_NAN(message, tau),
          .p = VALUE_OR_NAN(message, p)};
}

absl::StatusOr<DocumentResult> DecodeDocument(const v1::DocumentResult& message,
                                              size_t document_count) {
  DocumentResult document = {
      .metadata = {.id = message.id(),
                   .source = message.source(),
                   .extra = {message.extra().begin(), message.extra().end()}},
      .words = message.word_count(),
      .placement = {.position = message.position(),
                    .date_contradicted = message.date_contradicted()},
      .fragment = message.fragment(),
      .perplexity = VALUE_OR_NAN(message, perplexity)};
  RETURN_IF_ERROR(Require(message.position() <= document_count &&
                              message.parent().index() < document_count,
                          "timeline"));
  if (!message.time().empty()) {
    ASSIGN_OR_RETURN(document.metadata.time, ParseTimestamp(message.time()));
  }
  if (message.has_estimate()) {
    document.placement.estimate = {
        .time = FromProto(message.estimate().time()),
        .earliest = FromProto(message.estimate().earliest_time()),
        .latest = FromProto(message.estimate().latest_time())};
  }
  if (message.has_parent()) {
    document.parent = {message.parent().index(), message.parent().distance()};
  }
  for (const auto& sentence : message.summary()) {
    document.summary.push_back({sentence.number(), sentence.text()});
  }
  return document;
}

absl::StatusOr<Ranking> DecodeRanking(const worker::v1::Analysis& analysis,
                                      int index) {
  const v1::Evaluation& evaluation = analysis.cluster().evaluations(index);
  Ranking ranking = {
      .without_root = DecodeCorrelation(evaluation.without_root()),
      .with_root = DecodeCorrelation(evaluation.with_root()),
      .length_tau = VALUE_OR_NAN(evaluation, length_tau)};
  ASSIGN_OR_RETURN(ranking.method, ParseMethod(evaluation.method()));
  for (const v1::DocumentResult& document : analysis.documents()) {
    RETURN_IF_ERROR(
        Require(index < document.scores_size() && index < document.ranks_size(),
                "ranking"));
    ranking.scores.push_back(document.scores(index));
    ranking.ranks.push_back(document.ranks(index));
  }
  return ranking;
}

absl::StatusOr<MethodTree> DecodeTree(const v1::Tree& message,
                                      int document_count) {
  const int nodes = message.parents_size();
  RETURN_IF_ERROR(Require(nodes > 0 && message.lengths_size() == nodes &&
                              message.documents_size() == nodes,
                          "tree"));
  for (int node = 0; node < nodes; ++node) {
    const int parent = message.parents(node);
    const int document = message.documents(node);
    RETURN_IF_ERROR(Require(parent >= (node == 0 ? Tree::kNone : 0) &&
                                parent < node && document >= Tree::kNone &&
                                document < document_count,
                            "tree"));
  }
  ASSIGN_OR_RETURN(const Method method, ParseMethod(message.method()));
  Tree tree = {
      .parent = {message.parents().begin(), message.parents().end()},
      .length = {message.lengths().begin(), message.lengths().end()},
      .document = {message.documents().begin(), message.documents().end()}};
  const FitQuality quality = {
      .sum_of_squares = VALUE_OR_NAN(message, sum_of_squares),
      .average_percent_standard_deviation =
          VALUE_OR_NAN(message, average_percent_standard_deviation),
      .percent_deviation = VALUE_OR_NAN(message, percent_deviation)};
  return MethodTree{method, {std::move(tree), quality}};
}

absl::StatusOr<DistanceMatrix> DecodeMatrix(const v1::MatrixSlice& message,
                                            size_t size) {
  const bool wide = message.entry_bytes() == sizeof(uint32_t);
  const size_t entry_bytes = wide ? sizeof(uint32_t) : sizeof(uint16_t);
  RETURN_IF_ERROR(
      Require(message.entries().size() == size * size * entry_bytes, "matrix"));
  DistanceMatrix matrix(size, size, wide);
  absl::c_copy(message.entries(), matrix.mutable_bytes().data());
  return matrix;
}

}  // namespace

v1::Cluster ClusterMessage(const ClusterResult& result) {
  v1::Cluster message;
  message.set_name(result.name);
  message.set_group(result.group);
  if (!result.status.ok()) *message.mutable_error() = ToProto(result.status);
  message.mutable_notes()->Add(result.notes.begin(), result.notes.end());
  message.set_document_count(result.documents.size());
  if (result.root) message.set_root_index(*result.root);
  for (const Ranking& ranking : result.rankings) {
    v1::Evaluation& evaluation = *message.add_evaluations();
    evaluation.set_method(MethodName(ranking.method));
    *evaluation.mutable_without_root() =
        CorrelationMessage(ranking.without_root);
    *evaluation.mutable_with_root() = CorrelationMessage(ranking.with_root);
    SET_IF_DEFINED(evaluation, length_tau, ranking.length_tau);
  }
  return message;
}

v1::DocumentResult DocumentMessage(const ClusterResult& result, size_t index) {
  const DocumentResult& document = result.documents[index];
  const Metadata& metadata = document.metadata;
  v1::DocumentResult message;
  message.set_index(index);
  message.set_id(metadata.id);
  if (metadata.time) message.set_time(FormatTimestamp(*metadata.time));
  message.set_source(metadata.source);
  message.mutable_extra()->insert(metadata.extra.begin(), metadata.extra.end());
  message.set_word_count(document.words);
  message.set_position(document.placement.position);
  if (const auto& estimate = document.placement.estimate) {
    auto& times = *message.mutable_estimate();
    *times.mutable_time() = ToProto(estimate->time);
    *times.mutable_earliest_time() = ToProto(estimate->earliest);
    *times.mutable_latest_time() = ToProto(estimate->latest);
  }
  message.set_date_contradicted(document.placement.date_contradicted);
  if (document.parent) {
    message.mutable_parent()->set_index(document.parent->index);
    message.mutable_parent()->set_distance(document.parent->distance);
  }
  message.set_fragment(document.fragment);
  SET_IF_DEFINED(message, perplexity, document.perplexity);
  for (const SummarySentence& sentence : document.summary) {
    auto& added = *message.add_summary();
    added.set_number(sentence.number);
    added.set_text(sentence.text);
  }
  for (const Ranking& ranking : result.rankings) {
    message.add_scores(ranking.scores[index]);
    message.add_ranks(ranking.ranks[index]);
  }
  return message;
}

v1::Tree TreeMessage(const MethodTree& tree, size_t first_node,
                     size_t node_count) {
  const auto copy = [=](const auto& from, auto* to) {
    const auto part = absl::MakeSpan(from).subspan(first_node, node_count);
    to->Add(part.begin(), part.end());
  };
  v1::Tree message;
  message.set_method(MethodName(tree.method));
  copy(tree.fit.tree.parent, message.mutable_parents());
  copy(tree.fit.tree.length, message.mutable_lengths());
  copy(tree.fit.tree.document, message.mutable_documents());
  const FitQuality& quality = tree.fit.quality;
  SET_IF_DEFINED(message, sum_of_squares, quality.sum_of_squares);
  SET_IF_DEFINED(message, average_percent_standard_deviation,
                 quality.average_percent_standard_deviation);
  SET_IF_DEFINED(message, percent_deviation, quality.percent_deviation);
  return message;
}

v1::MatrixSlice MatrixMessage(const DistanceMatrix& rows, size_t first_row) {
  v1::MatrixSlice message;
  message.set_first_row(first_row);
  message.set_column_count(rows.columns());
  message.set_entry_bytes(rows.wide() ? sizeof(uint32_t) : sizeof(uint16_t));
  message.set_entries(rows.bytes().data(), rows.bytes().size());
  return message;
}

Analysis FailedAnalysis(std::string cluster, absl::Status status) {
  return {.result = {.name = std::move(cluster), .status = std::move(status)}};
}

std::string EncodeAnalysis(const Analysis& analysis) {
  const ClusterResult& result = analysis.result;
  worker::v1::Analysis message;
  *message.mutable_cluster() = ClusterMessage(result);
  for (size_t index = 0; index < result.documents.size(); ++index) {
    message.mutable_documents()->Add(DocumentMessage(result, index));
  }
  for (const MethodTree& tree : result.trees) {
    *message.add_trees() = TreeMessage(tree, 0, tree.fit.tree.parent.size());
  }
  for (const Analysis::Matrix& matrix : analysis.matrices) {
    auto& added = *message.add_matrices();
    added.set_name(matrix.name);
    *added.mutable_rows() = MatrixMessage(matrix.distances, 0);
  }
  return message.SerializeAsString();
}

absl::StatusOr<Analysis> DecodeAnalysis(absl::string_view bytes) {
  google::protobuf::Arena arena;
  auto& message =
      *google::protobuf::Arena::CreateMessage<worker::v1::Analysis>(&arena);
  RETURN_IF_ERROR(
      Require(message.ParseFromArray(bytes.data(), bytes.size()), "encoding"));
  const v1::Cluster& cluster = message.cluster();
  const size_t size = message.documents_size();
  Analysis analysis = {
      .result = {.name = cluster.name(),
                 .group = cluster.group(),
                 .status = FromProto(cluster.error()),
                 .notes = {cluster.notes().begin(), cluster.notes().end()}}};
  ClusterResult& result = analysis.result;
  if (cluster.has_root_index()) {
    RETURN_IF_ERROR(Require(cluster.root_index() < size, "root"));
    result.root = cluster.root_index();
  }
  result.documents.reserve(size);
  for (const v1::DocumentResult& document : message.documents()) {
    ASSIGN_OR_RETURN(result.documents.emplace_back(),
                     DecodeDocument(document, size));
  }
  for (int index = 0; index < cluster.evaluations_size(); ++index) {
    ASSIGN_OR_RETURN(result.rankings.emplace_back(),
                     DecodeRanking(message, index));
  }
  for (const v1::Tree& tree : message.trees()) {
    ASSIGN_OR_RETURN(result.trees.emplace_back(), DecodeTree(tree, size));
  }
  for (const auto& matrix : message.matrices()) {
    ASSIGN_OR_RETURN(DistanceMatrix rows, DecodeMatrix(matrix.rows(), size));
    analysis.matrices.push_back({matrix.name(), std::move(rows)});
  }
  return analysis;
}

}  // namespace docdyn

#undef SET_IF_DEFINED
#undef VALUE_OR_NAN
