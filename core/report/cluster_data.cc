#include "core/report/cluster_data.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/analysis/study_result.h"
#include "core/base/status_macros.h"
#include "core/output/display.h"
#include "core/output/tree_svg.h"
#include "core/text/plain_text.h"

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

// The cells of its row in the timeline that are not empty, and what the figures
// need besides.
Json DescribeDocument(const ClusterResult& result, uint32_t index,
                      const TimeColors& colors, const Original& given) {
  const DocumentResult& document = result.documents[index];
  const ClusterTable::Form& timeline =
      FindTable(ClusterTables(), "timeline")->shown;
  Json json = Json::Object();
  for (size_t column = 1; column < timeline.columns.size(); ++column) {
    Value cell = timeline.get[column](result, index);
    if (auto* text = std::get_if<std::string>(&cell)) *text = Field(*text);
    if (cell == Value() || cell == Value(false)) continue;
    json.Set(timeline.columns[column].name, cell);
  }
  json.Set("index", index).Set("color", colors.of_document[index]);
  if (document.parent) json.Set("parentIndex", document.parent);
  const auto seconds = [](const std::optional<Timestamp>& time) {
    return time ? std::optional(absl::ToUnixSeconds(time->start))
                : std::nullopt;
  };
  if (document.time) json.Set("seconds", seconds(document.time));
  if (const auto& estimate = result.EstimateOf(document); estimate.time) {
    json.Set("estimate",
             Json::Array(seconds(estimate.time), seconds(estimate.earliest),
                         seconds(estimate.latest)));
  }
  std::vector<Json> fields;
  if (!document.source.empty()) {
    fields.push_back(Json::Array("source", Field(document.source)));
  }
  for (const auto& [name, value] : given.extra) {
    if (fields.size() == kMostShownFields) break;
    fields.push_back(Json::Array(Field(name), Field(value)));
  }
  return json.Set("fields", fields);
}

// The `shown` documents and then their other parents, with as many texts as fit
// in `text_bytes`.
absl::StatusOr<Json> DescribeDocuments(const ClusterResult& result,
                                       const std::vector<uint32_t>& shown,
                                       const TimeColors& colors,
                                       const OriginalFn& original,
                                       Tokenizer tokenizer, size_t text_bytes) {
  const auto describe = [&](uint32_t index, Json& list) -> absl::Status {
    ASSIGN_OR_RETURN(const Original given, original(result.documents[index]));
    Json json = DescribeDocument(result, index, colors, given);
    if (given.text && given.text->size() <= text_bytes) {
      Json whole = json;
      const size_t added =
          whole.Set("text", PlainText(*given.text, tokenizer).view())
              .text()
              .size() -
          json.text().size();
      if (added <= text_bytes) {
        text_bytes -= added;
        json = std::move(whole);
      }
    }
    list.Push(json);
    return absl::OkStatus();
  };
  Json documents = Json::Array();
  Json parents = Json::Array();
  absl::flat_hash_set<uint32_t> described(shown.begin(), shown.end());
  for (const uint32_t index : shown) {
    const std::optional<uint32_t> parent = result.documents[index].parent;
    if (parent && described.insert(*parent).second) {
      RETURN_IF_ERROR(describe(*parent, parents));
    }
    RETURN_IF_ERROR(describe(index, documents));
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

Json DescribeRanking(const ClusterResult& result, const Evaluation& ranking,
                     const std::vector<uint32_t>& shown) {
  const absl::Span<const Rank> rows = result.RanksOf(ranking.method);
  Json ranks = Json::Array();
  for (const uint32_t index : shown) ranks.Push(rows[index].rank);
  return Json::Object()
      .Set("method", MethodName(result.methods[ranking.method]))
      .Set("tau", ranking.tau)
      .Set("p", ranking.p)
      .Set("lengthTau", ranking.length_tau)
      .Set("reflectsLength", ReflectsLength(result, ranking))
      .Set("ranks", ranks);
}

}  // namespace

bool ReflectsLength(const ClusterResult& result, const Evaluation& ranking) {
  // Fewer documents fall in order of length by chance too often.
  constexpr size_t kFewestDocuments = 6;
  constexpr double kLengthTau = 0.8;
  const double with_length = std::abs(ranking.length_tau);
  const bool closer_to_time = ranking.tau > with_length;
  return result.methods[ranking.method].kind->name != "length" &&
         result.size() >= kFewestDocuments && with_length >= kLengthTau &&
         !closer_to_time;
}

Json ClusterOverview(const ClusterResult& result,
                     const AnalysisOptions& options) {
  Json row = Json::Array(Field(result.name), Field(result.group));
  if (result.failed()) return row.Push(Field(result.error));
  const size_t methods = options.methods.size();
  std::vector<double> taus(methods, std::numeric_limits<double>::quiet_NaN());
  // A digit for each method: 1 if it is significant, plus 2 if it is length.
  std::string marks(methods, '0');
  for (const Evaluation& ranking : result.evaluations) {
    const uint32_t i = ranking.method;
    // Cut and not rounded, so that the page's own rounding stays right.
    taus[i] = std::trunc(ranking.tau * 1000) / 1000;
    marks[i] = '0' + (ranking.p < kSignificanceLevel ? 1 : 0) +
               (ReflectsLength(result, ranking) ? 2 : 0);
  }

  return row.Push(Json::Array(result.size(), result.CountDated(),
                              result.SpanDays(), taus, marks));
}

absl::StatusOr<Json> ClusterDetail(const ClusterResult& result,
                                   const AnalysisOptions& options,
                                   const MatrixStream* distances,
                                   const OriginalFn& original,
                                   const DetailLimits& limits) {
  const std::vector<uint32_t> shown =
      EvenSample(result.TimelineOrder(), limits.documents, result.root);
  const TimeColors colors(result);
  ASSIGN_OR_RETURN(Json detail,
                   DescribeDocuments(result, shown, colors, original,
                                     options.tokenizer, limits.text_bytes));
  Json notes = Json::Array();
  for (const Note& note : result.notes) notes.Push(note.text);
  const auto count = [&](bool DocumentResult::* flag) {
    return std::ranges::count(result.documents, true, flag);
  };
  detail.Set("root", result.root)
      .Set("notes", notes)
      .Set("fragments", count(&DocumentResult::fragment))
      .Set("contradicted", count(&DocumentResult::date_contradicted));

  Json rankings = Json::Array();
  for (const Evaluation& ranking : result.evaluations) {
    rankings.Push(DescribeRanking(result, ranking, shown));
  }
  Json trees = Json::Array();
  const TreeStyle style{.labels = shown.size() <= kMostLabelledLeaves,
                        .normalized = options.normalize};
  for (const TreeFit& fit : result.trees) {
    trees.Push(Json::Object()
                   .Set("method", MethodName(result.methods[fit.method]))
                   .Set("error", fit.average_percent_sd)
                   .Set("svg", DrawTree(result, result.TreeOf(fit.method),
                                        shown, colors, style)));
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
