#include "core/output/document_columns.h"

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"

namespace docdyn {
namespace {

Timestamp ToSecond(absl::Time time) {
  return {.start = absl::FromUnixSeconds(absl::ToUnixSeconds(time))};
}

}  // namespace

std::vector<std::string> DocumentColumns(const StudyInfo& info) {
  std::vector<std::string> columns = {"id",         "position",
                                      "time",       "estimated_time",
                                      "parent",     "parent_distance",
                                      "earliest",   "latest",
                                      "root",       "date_contradicted",
                                      "fragment",   "words",
                                      "perplexity", "source"};
  absl::flat_hash_set<std::string> taken(columns.begin(), columns.end());
  taken.insert({"cluster", "label", "color"});
  for (std::string name : info.extra_fields) {
    while (!taken.insert(name).second) name.insert(0, "field_");
    columns.push_back(std::move(name));
  }
  return columns;
}

void AddDocumentRow(const StudyInfo& info, const ClusterResult& result,
                    size_t index, Tsv& table) {
  const DocumentResult& document = result.documents[index];
  const Metadata& metadata = document.metadata;
  const Placement& placement = document.placement;
  table.Cells(
      metadata.id,
      placement.position > 0 ? std::optional(placement.position) : std::nullopt,
      metadata.time, BestTime(document));
  if (const auto& parent = document.parent) {
    table.Cells(result.documents[parent->index].metadata.id, parent->distance);
  } else {
    table.Cells("", "");
  }
  if (const auto& estimate = placement.estimate) {
    table.Cells(ToSecond(estimate->earliest), ToSecond(estimate->latest));
  } else {
    table.Cells("", "");
  }
  table.Cells(result.root == index, placement.date_contradicted,
              document.fragment, document.words, document.perplexity,
              metadata.source);
  for (const std::string& name : info.extra_fields) {
    const auto field = metadata.extra.find(name);
    table.Cells(field == metadata.extra.end() ? absl::string_view()
                                              : field->second);
  }
  table.Row();
}

std::optional<Timestamp> BestTime(const DocumentResult& document) {
  const std::optional<TimeEstimate>& estimate = document.placement.estimate;
  return estimate ? ToSecond(estimate->time) : document.metadata.time;
}

}  // namespace docdyn
