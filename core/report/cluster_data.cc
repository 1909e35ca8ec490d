#include "core/report/cluster_data.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/analysis/study_summary.h"
#include "core/base/status_macros.h"
#include "core/output/display.h"
#include "core/output/tree_svg.h"

namespace docdyn {
namespace {

constexpr size_t kMostLabelledLeaves = 48;
constexpr size_t kMostShownFields = 12;

std::string Field(absl::string_view text) {
  return Shortened(text, kLongestShownField);
}

// Up to `count` of `order`, evenly spaced and with both ends, and `kept` too.
std::vector<uint32_t> EvenSample(const std::vector<uint32_t>& order,
                                 size_t count, std::optional<uint32_t> kept) {
  if (order.size() <= count) return order;
  std::vector<uint32_t> sample;
  for (size_t i = 0, taken = 0; i < order.size(); ++i) {
    const bool due = i == taken * (order.size() - 1) / (count - 1);
    if (due || order[i] == kept) sample.push_back(order[i]);
    taken += due;
  }
  return sample;
}

Json DescribeDocument(const ClusterResult& result, uint32_t index,
                      const TimeColors& colors) {
  const DocumentResult& document = result.documents[index];
  const Metadata& metadata = document.metadata;
  Json json = Json::Object();
  json.Set("index", index)
      .Set("id", Field(metadata.id))
      .Set("position", document.placement.position)
      .Set("words", document.words)
      .Set("color", colors.of_document[index]);
  if (metadata.time) {
    json.Set("time", FormatTimestamp(*metadata.time))
        .Set("seconds", absl::ToUnixSeconds(metadata.time->start));
  }
  if (const auto& estimate = document.placement.estimate) {
    json.Set("estimate", Json::Array(absl::ToUnixSeconds(estimate->time),
                                     absl::ToUnixSeconds(estimate->earliest),
                                     absl::ToUnixSeconds(estimate->latest)));
  }
  if (const auto& parent = document.parent) {
    json.Set("parent", parent->index).Set("edits", parent->distance);
  }
  if (document.fragment) json.Set("fragment", true);
  if (document.placement.date_contradicted) json.Set("contradicted", true);
  std::vector<Json> fields;
  if (!metadata.source.empty()) {
    fields.push_back(Json::Array("source", Field(metadata.source)));
  }
  for (const auto& [name, value] : metadata.extra) {
    if (fields.size() == kMostShownFields) break;
    fields.push_back(Json::Array(Field(name), Field(value)));
  }
  return json.Set("fields", fields);
}

// The `shown` documents and then their other parents, with as many texts as fit
// in `text_bytes`.
Json DescribeDocuments(const ClusterResult& result,
                       const std::vector<uint32_t>& shown,
                       const TimeColors& colors, const Cluster& cluster,
                       size_t text_bytes) {
  absl::flat_hash_map<absl::string_view, absl::string_view> texts;
  for (const Document& document : cluster.documents) {
    texts[document.metadata.id] = document.text;
  }
  const auto describe = [&](uint32_t index) {
    Json plain = DescribeDocument(result, index, colors);
    const auto text = texts.find(result.documents[index].metadata.id);
    if (text == texts.end() || text->second.size() > text_bytes) return plain;
    Json whole = plain;
    whole.Set("text", text->second);
    const size_t added = whole.text().size() - plain.text().size();
    if (added > text_bytes) return plain;
    text_bytes -= added;
    return whole;
  };
  Json documents = Json::Array();
  Json parents = Json::Array();
  absl::flat_hash_set<uint32_t> described(shown.begin(), shown.end());
  for (const uint32_t index : shown) {
    const std::optional<Parent>& parent = result.documents[index].parent;
    if (parent && described.insert(parent->index).second) {
      parents.Push(describe(parent->index));
    }
    documents.Push(describe(index));
  }
  return Json::Object().Set("documents", documents).Set("parents", parents);
}

// The distances among `documents`, as a lower triangle.
absl::StatusOr<Json> HeatMap(const MatrixStream& distances,
                             std::vector<uint32_t> documents) {
  std::ranges::sort(documents);
  Json triangle = Json::Array();
  auto row = documents.begin();
  RETURN_IF_ERROR(distances.read([&](size_t first_row,
                                     const DistanceMatrix& band) {
    for (; row != documents.end() && *row < first_row + band.rows(); ++row) {
      for (auto column = documents.begin(); column != row; ++column) {
        triangle.Push(band.At(*row - first_row, *column));
      }
    }
    return absl::OkStatus();
  }));
  return Json::Object().Set("documents", documents).Set("triangle", triangle);
}

Json DescribeRanking(const Ranking& ranking,
                     const std::vector<uint32_t>& shown) {
  Json ranks = Json::Array();
  for (const uint32_t index : shown) ranks.Push(ranking.ranks[index]);
  return Json::Object()
      .Set("method", MethodName(ranking.method))
      .Set("tau", ranking.without_root.tau)
      .Set("p", ranking.without_root.p)
      .Set("lengthTau", ranking.length_tau)
      .Set("reflectsLength", ReflectsLength(ranking))
      .Set("ranks", ranks);
}

}  // namespace

bool ReflectsLength(const Ranking& ranking) {
  // Fewer documents fall in order of length by chance too often.
  constexpr size_t kFewestDocuments = 6;
  constexpr double kLengthTau = 0.8;
  const double with_length = std::abs(ranking.length_tau);
  const bool closer_to_time = ranking.without_root.tau > with_length;
  return ranking.method.kind != Method::Kind::kLength &&
         ranking.ranks.size() >= kFewestDocuments &&
         with_length >= kLengthTau && !closer_to_time;
}

Json ClusterOverview(const ClusterResult& result,
                     const AnalysisOptions& options) {
  Json row = Json::Array(Field(result.name), Field(result.group));
  if (!result.status.ok()) return row.Push(Field(result.status.message()));
  const size_t methods = options.methods.size();
  std::vector<double> taus(methods, std::numeric_limits<double>::quiet_NaN());
  // A digit for each method: 1 if it is significant, plus 2 if it is length.
  std::string marks(methods, '0');
  for (size_t i = 0; i < std::min(methods, result.rankings.size()); ++i) {
    const Ranking& ranking = result.rankings[i];
    // Cut and not rounded, so that the page's own rounding stays right.
    taus[i] = std::trunc(ranking.without_root.tau * 1000) / 1000;
    marks[i] = '0' + (ranking.without_root.p < kSignificanceLevel ? 1 : 0) +
               (ReflectsLength(ranking) ? 2 : 0);
  }
  const ClusterProfile profile = ProfileOf(result);
  return row.Push(Json::Array(profile.documents, profile.dated,
                              profile.SpanDays(), taus, marks));
}

absl::StatusOr<Json> ClusterDetail(const ClusterResult& result,
                                   const AnalysisOptions& options,
                                   const MatrixStream* distances,
                                   const ClusterLoader& load_documents,
                                   const DetailLimits& limits) {
  const std::vector<uint32_t> shown =
      EvenSample(TimelineOrder(result), limits.documents, result.root);
  const TimeColors colors(result);
  ASSIGN_OR_RETURN(const Cluster cluster, load_documents());
  Json detail =
      DescribeDocuments(result, shown, colors, cluster, limits.text_bytes);
  detail.Set("root", result.root)
      .Set("notes", result.notes)
      .Set("fragments", std::ranges::count(result.documents, true,
                                           &DocumentResult::fragment))
      .Set("contradicted",
           std::ranges::count_if(result.documents, [](const auto& document) {
             return document.placement.date_contradicted;
           }));

  Json rankings = Json::Array();
  for (const Ranking& ranking : result.rankings) {
    rankings.Push(DescribeRanking(ranking, shown));
  }
  Json trees = Json::Array();
  const TreeStyle style{.labels = shown.size() <= kMostLabelledLeaves,
                        .normalized = options.normalize};
  for (const auto& [method, fit] : result.trees) {
    trees.Push(
        Json::Object()
            .Set("method", MethodName(method))
            .Set("error", fit.quality.average_percent_standard_deviation)
            .Set("svg", DrawTree(result, fit.tree, shown, colors, style)));
  }
  detail.Set("rankings", rankings).Set("trees", trees);
  if (distances != nullptr) {
    ASSIGN_OR_RETURN(
        const Json heat_map,
        HeatMap(*distances,
                EvenSample(shown, limits.heat_map_documents, result.root)));
    detail.Set("heatMap", heat_map);
  }
  return detail;
}

}  // namespace docdyn
