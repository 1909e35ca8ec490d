#include "rpc/result_views.h"

#include <cmath>
#include <cstdint>

#include "engine/messages.h"
#include "rpc/time.h"

namespace docdyn {
namespace {

v1::Correlation CorrelationMessage(uint32_t count, double tau, double p) {
  v1::Correlation message;
  message.set_count(count);
  if (!std::isnan(tau)) message.set_tau(tau);
  if (!std::isnan(p)) message.set_p(p);
  return message;
}

}  // namespace

v1::Cluster ClusterMessage(const ClusterResult& result) {
  v1::Cluster message;
  message.set_name(result.name);
  message.set_group(result.group);
  if (result.failed()) *message.mutable_error() = ToProto(result.status());
  for (const Note& note : result.notes) message.add_notes(note.text);
  message.set_document_count(result.size());
  if (result.root) message.set_root_index(*result.root);
  for (const Evaluation& row : result.evaluations) {
    v1::Evaluation& added = *message.add_evaluations();
    added.set_method(MethodName(result.methods[row.method]));
    *added.mutable_without_root() = CorrelationMessage(row.n, row.tau, row.p);
    *added.mutable_with_root() =
        CorrelationMessage(row.n_with_root, row.tau_with_root, row.p_with_root);
    if (!std::isnan(row.length_tau)) added.set_length_tau(row.length_tau);
  }
  return message;
}

v1::DocumentResult DocumentMessage(const ClusterResult& result,
                                   const DocumentResult& document,
                                   const Original& given) {
  const uint32_t index = result.IndexOf(document);
  v1::DocumentResult message;
  message.set_index(index);
  message.set_id(document.id);
  if (document.time) message.set_time(FormatTimestamp(*document.time));
  message.set_source(document.source);
  message.mutable_extra()->insert(given.extra.begin(), given.extra.end());
  message.set_word_count(document.words);
  message.set_position(document.position);
  if (const auto& [_, time, earliest, latest] = result.EstimateOf(document);
      time) {
    auto& times = *message.mutable_estimate();
    *times.mutable_time() = ToProto(time->start);
    if (earliest) *times.mutable_earliest_time() = ToProto(earliest->begin());
    if (latest)
      *times.mutable_latest_time() =
          ToProto(latest->end() - absl::Nanoseconds(1));
  }
  message.set_date_contradicted(document.date_contradicted);
  if (document.parent) {
    message.mutable_parent()->set_index(*document.parent);
    message.mutable_parent()->set_distance(document.parent_distance);
  }
  message.set_fragment(document.fragment);
  if (!std::isnan(document.perplexity))
    message.set_perplexity(document.perplexity);
  for (const SummarySentence& sentence : result.SummaryOf(index)) {
    auto& added = *message.add_summary();
    added.set_number(sentence.number);
    added.set_text(sentence.text);
  }
  for (const Evaluation& row : result.evaluations) {
    const Rank& rank = result.RanksOf(row.method)[index];
    message.add_scores(rank.score);
    message.add_ranks(rank.rank);
  }
  return message;
}

v1::Tree TreeMessage(const ClusterResult& result, const TreeFit& fit) {
  v1::Tree message;
  message.set_method(MethodName(result.methods[fit.method]));
  if (!std::isnan(fit.sum_of_squares))
    message.set_sum_of_squares(fit.sum_of_squares);
  if (!std::isnan(fit.average_percent_sd))
    message.set_average_percent_standard_deviation(fit.average_percent_sd);
  if (!std::isnan(fit.percent_deviation))
    message.set_percent_deviation(fit.percent_deviation);
  return message;
}

}  // namespace docdyn
