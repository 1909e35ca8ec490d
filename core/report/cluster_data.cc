#include "core/report/cluster_data.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/study_result.h"
#include "core/base/status_macros.h"
#include "core/output/display.h"
#include "core/output/tree_svg.h"
#include "core/report/text_pool.h"
#include "core/text/plain_text.h"

namespace docdyn {
namespace {

constexpr size_t kMostShownFields = 12;

// The tables that the page takes as they are stored, where a document is its
// index: those that are always small, and those that share the texts' room.
constexpr std::array kSmallTables = {"notes", "evaluation", "trees",
                                     "candidates"};
constexpr std::array kFactTables = {"fact_summary", "facts"};
constexpr char kPassageTable[] = "passages";

const ClusterTable& ShownTable(absl::string_view name) {
  return *FindTable(ClusterTables(), name);
}

const ClusterTable& StoredTable(absl::string_view name) {
  const absl::Span<const ClusterTable> tables = ClusterTables();
  return *std::ranges::find_if(tables, [&](const ClusterTable& table) {
    return table.stored.name == name;
  });
}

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

// Gathers the tables and texts of some documents of a cluster.
class PageTables {
 public:
  // The `shown` documents are joined by their parents.
  PageTables(const ClusterResult& result, const std::vector<uint32_t>& shown)
      : result_(result), documents_(shown) {
    for (const uint32_t index : shown) passages_[index];
    for (const uint32_t index : shown) {
      const std::optional<uint32_t> parent = result.documents[index].parent;
      if (parent && passages_.try_emplace(*parent).second)
        documents_.push_back(*parent);
    }
  }

  // Adds the rows that concern these documents, until all that has been added
  // takes `most_bytes`.
  void AddTable(absl::string_view name, size_t most_bytes) {
    const ClusterTable& table = StoredTable(name);
    const ClusterTable::Form& form = table.stored;
    const size_t document_column =
        std::ranges::find(form.columns, "document", &ColumnInfo::name) -
        form.columns.begin();
    const bool of_documents = document_column < form.columns.size();
    Json rows = Json::Array();
    for (size_t row = 0; row < table.size(result_); ++row) {
      if (table_bytes_ + rows.text().size() + pool_.bytes() > most_bytes) {
        cut_short_.Push(name);
        break;
      }
      if (!of_documents || passages_.contains(std::get<int64_t>(
                               form.get[document_column](result_, row)))) {
        rows.Push(Pooled(form.Row(result_, row)));
      }
    }
    table_bytes_ += rows.text().size();
    tables_.Set(name, rows);
  }

  // Adds a row for each document: its index, its parent's, its colour, its
  // extra fields, its text, and its row of the timeline. Texts stop as above.
  absl::Status AddDocuments(const TimeColors& colors,
                            const OriginalFn& original, Tokenizer tokenizer,
                            size_t most_bytes) {
    FindPassages();
    size_t room = most_bytes - std::min(most_bytes, table_bytes_);
    Json rows = Json::Array();
    for (const uint32_t index : documents_) {
      const DocumentResult& document = result_.documents[index];
      Original given;
      if (room > 0) {
        ASSIGN_OR_RETURN(given, original(document));
      }
      std::optional<Json> text;
      if (given.text && given.text->size() < room) {
        text = pool_.AddText(PlainText(*given.text, tokenizer).view(),
                             passages_[index], room);
        if (!text) room = 0;
      }
      std::vector<Value> fields;
      for (const auto& [name, value] : given.extra) {
        if (fields.size() == 2 * kMostShownFields) break;
        fields.insert(fields.end(), {Field(name), Field(value)});
      }
      std::vector<Value> cells =
          ShownTable("timeline").shown.Row(result_, index);
      rows.Push(Json::Array(index, document.parent, colors.of_document[index],
                            Pooled(std::move(fields)), text,
                            Pooled(std::move(cells), kLongestShownField)));
    }
    tables_.Set("timeline", rows);
    return absl::OkStatus();
  }

  Json Finish() && {
    tables_.Set("cutShort", cut_short_).Set("pool", pool_.ToJson());
    return std::move(tables_);
  }

 private:
  // `cells`, with each text as its number in the pool.
  std::vector<Value> Pooled(std::vector<Value> cells, size_t longest = 4000) {
    for (Value& cell : cells) {
      if (const auto* text = std::get_if<std::string>(&cell))
        cell = int64_t{pool_.Add(Shortened(*text, longest))};
    }
    return cells;
  }

  void FindPassages() {
    for (const PassagePlace& place : result_.passage_places) {
      const auto found = passages_.find(place.document);
      if (found == passages_.end()) continue;
      found->second.push_back({place.begin, place.passage, place.worded_in});
    }
    for (auto& [document, starts] : passages_)
      std::ranges::stable_sort(starts, {}, &PassageStart::byte);
  }

  const ClusterResult& result_;
  std::vector<uint32_t> documents_;
  // Has an entry for each of `documents_`.
  absl::flat_hash_map<uint32_t, std::vector<PassageStart>> passages_;
  TextPool pool_;
  Json tables_ = Json::Object();
  size_t table_bytes_ = 0;
  Json cut_short_ = Json::Array();
};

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
      .Set("reflectsLength", ReflectsLength(result, ranking))
      .Set("ranks", ranks);
}

}  // namespace

Json DescribeColumns(const std::vector<ColumnInfo>& columns) {
  Json json = Json::Array();
  for (const auto& [name, type, meaning] : columns)
    json.Push(Json::Array(name, type == ColumnType::kText, meaning));
  return json;
}

Json ClusterColumns() {
  Json json = Json::Object();
  for (const char* name : {"clusters", "timeline"})
    json.Set(name, DescribeColumns(ShownTable(name).shown.columns));
  const auto add_stored = [&](const char* name) {
    json.Set(name, DescribeColumns(StoredTable(name).stored.columns));
  };
  std::ranges::for_each(kSmallTables, add_stored);
  std::ranges::for_each(kFactTables, add_stored);
  add_stored(kPassageTable);
  return json;
}

Json ShortenedRow(std::vector<Value> cells) {
  Json row = Json::Array();
  for (Value& cell : cells) {
    if (auto* text = std::get_if<std::string>(&cell)) *text = Field(*text);
    row.Push(cell);
  }
  return row;
}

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
  const ClusterTable::Form& form = ShownTable("clusters").shown;
  std::vector<Value> cells = form.Row(result, 0);
  for (size_t i = 0; i < cells.size(); ++i) {
    // The detail has them, and here they would fill the page.
    if (form.columns[i].name == "notes") cells[i] = Value();
  }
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
  return ShortenedRow(std::move(cells)).Push(taus).Push(marks);
}

absl::StatusOr<Json> ClusterDetail(const ClusterResult& result,
                                   const AnalysisOptions& options,
                                   const MatrixStream* distances,
                                   const OriginalFn& original,
                                   const DetailLimits& limits) {
  const std::vector<uint32_t> shown =
      EvenSample(result.TimelineOrder(), limits.documents, result.root);
  const TimeColors colors(result);
  PageTables tables(result, shown);
  for (const char* name : kSmallTables)
    tables.AddTable(name, std::numeric_limits<size_t>::max());
  // The most important facts come before the texts, and passages after them.
  tables.AddTable(kFactTables[0], limits.text_bytes / 16);
  tables.AddTable(kFactTables[1], limits.text_bytes / 4);
  RETURN_IF_ERROR(tables.AddDocuments(colors, original, options.tokenizer,
                                      limits.text_bytes));
  tables.AddTable(kPassageTable, limits.text_bytes);
  Json detail = std::move(tables).Finish();

  // These two have an entry for each row of `evaluation` and of `trees`.
  Json rankings = Json::Array();
  for (const Evaluation& ranking : result.evaluations)
    rankings.Push(DescribeRanking(result, ranking, shown));
  Json drawings = Json::Array();
  for (const TreeFit& fit : result.trees) {
    drawings.Push(DrawTree(result.TreeOf(fit.method), shown, result.Ids(),
                           colors, TreeUnit(options)));
  }
  detail.Set("shown", shown.size())
      .Set("rankings", rankings)
      .Set("drawings", drawings);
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
