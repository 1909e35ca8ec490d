#ifndef DOCDYN_CORE_ANALYSIS_TRACE_ROWS_H_
#define DOCDYN_CORE_ANALYSIS_TRACE_ROWS_H_

// The tables that tracing adds to a ClusterResult.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/analysis/options.h"

namespace docdyn {

// Shows the place, date and source of a row's document.
template <typename Row>
void DeclareWhoAndWhen(auto& table) {
  const auto of_document = [](auto get) {
    return [get](const auto& cluster, const Row& row) {
      return get(cluster.documents[row.document]);
    };
  };
  table.Shown("position",
              of_document([](const auto& it) { return it.position; }),
              "The document's place in the timeline");
  table.Shown("time", of_document([](const auto& it) { return it.time; }),
              "Its date, if it was given one");
  table.Shown("source", of_document([](const auto& it) { return it.source; }),
              "Who published it");
}

struct FactSummary {
  static void Declare(auto& table) {
    using Row = FactSummary;
    table.Named("fact_summary", "Where each fact now stands");
    table.OnlyIf(&AnalysisOptions::traces);
    table.Column("fact", &Row::fact, "From 1, the most important first");
    table.Column("label", &Row::label,
                 "Its usual wording, with ___ as a blank");
    table.Column("documents", &Row::documents, "How many state it");
    table.Column("values", &Row::values, "How many different values they give");
    table.Column("latest", &Row::latest, "The latest value, as written");
    table.Column(
        "settled", &Row::settled,
        "Whether that has been repeated, more often than any before it");
    table.Document("since_id", &Row::document,
                   "The document since which it has stood");
    DeclareWhoAndWhen<Row>(table);
  }

  uint32_t fact = 0;
  std::string label;
  uint32_t documents = 0;
  uint32_t values = 0;
  std::string latest;
  bool settled = false;
  uint32_t document = 0;
};

struct FactStatement {
  static void Declare(auto& table) {
    using Row = FactStatement;
    table.Named("facts", "What each document says of each fact");
    table.OnlyIf(&AnalysisOptions::traces);
    table.Column("fact", &Row::fact, "From 1, the most important first");
    table.Shown(
        "label",
        [](const auto& cluster, const Row& row) {
          return row.fact - 1 < cluster.facts.size()
                     ? absl::string_view(cluster.facts[row.fact - 1].label)
                     : "";
        },
        "Its usual wording, with ___ as a blank");
    table.Document("id", &Row::document, "The document");
    table.Column("value", &Row::value, "As written");
    table.Column("number", &Row::number, "Its figure, or a range's low end");
    table.Column("text", &Row::text, "The sentence");
    table.Column("number_high", &Row::number_high, "A range's high end");
    table.Column("status", &Row::status, "new, repeated, changed or disputed");
    table.Document("first_id", &Row::first_document,
                   "The first document to give this value");
    table.Column("first_guessed", &Row::first_guessed,
                 "Whether its being first rests on a guessed place");
    DeclareWhoAndWhen<Row>(table);
  }

  uint32_t fact = 0;
  uint32_t document = 0;
  std::string value;
  double number = std::numeric_limits<double>::quiet_NaN();
  std::string text;
  double number_high = std::numeric_limits<double>::quiet_NaN();
  std::string status;
  uint32_t first_document = 0;
  bool first_guessed = false;
};

struct PassageRecord {
  static void Declare(auto& table) {
    using Row = PassageRecord;
    table.Named("passages", "What happened to each sentence or clause");
    table.OnlyIf(&AnalysisOptions::traces);
    table.Column("passage", &Row::passage, "From 1, the oldest first");
    table.Document("id", &Row::document, "The document in which it happened");
    table.Column("event", &Row::event,
                 "added, reworded, removed, restored or copied");
    table.Column("text", &Row::text, "As it stands there, or last stood");
    table.Document("from_id", &Row::from,
                   "Where the wording came from, or last stood");
    table.Column("guessed", &Row::guessed,
                 "Whether who had it first rests on a guessed place");
    DeclareWhoAndWhen<Row>(table);
  }

  uint32_t passage = 0;
  uint32_t document = 0;
  std::string event;
  std::string text;
  std::optional<uint32_t> from;
  bool guessed = false;
};

// Where a passage stands in a document, in bytes of its PlainText.
struct PassagePlace {
  static void Declare(auto& table) {
    using Row = PassagePlace;
    table.StoredAs("passage_places");
    table.Document("id", &Row::document, "");
    table.Stored("passage", &Row::passage);
    table.Stored("begin", &Row::begin);
    table.Stored("end", &Row::end);
    table.Document("worded_in", &Row::worded_in, "");
  }

  uint32_t document = 0;
  uint32_t passage = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t worded_in = 0;  // The first document with this wording.
};

// The next rows of `facts` or of `passages`, for searching. The blocks cover
// both tables, and each holds whole facts or whole passages.
struct TraceBlock {
  static void Declare(auto& table) {
    table.StoredAs("trace_blocks");
    table.Stored("of_facts", &TraceBlock::of_facts);
    table.Stored("rows", &TraceBlock::rows);
    table.Stored("words", &TraceBlock::words);
  }

  bool of_facts = false;
  uint32_t rows = 0;
  std::string words;  // Of their texts, from a WordFilterBuilder.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_TRACE_ROWS_H_
