#ifndef DOCDYN_CORE_ANALYSIS_CLUSTER_RESULT_H_
#define DOCDYN_CORE_ANALYSIS_CLUSTER_RESULT_H_

// What analysing one cluster yields, its matrices apart, as tables.
//
// Each struct is a row, and its Declare names the columns. results.h5, the TSV
// files, the API, the report's data, Python and the messages between machines
// all follow from that; core/table/table_builder.h explains the calls. A number
// that is not defined is NaN.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/candidate.h"
#include "core/analysis/method.h"
#include "core/analysis/options.h"
#include "core/analysis/trace_rows.h"
#include "core/document/timestamp.h"
#include "core/tree/tree.h"

namespace docdyn {

inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

struct DocumentResult {
  static void Declare(auto& table) {
    using Row = DocumentResult;
    const auto estimated = [](auto time) {
      return [time](const auto& cluster, const Row& row) {
        return cluster.EstimateOf(row).*time;
      };
    };
    table.Named("timeline", "Each document's place in time");
    table.StoredAs("documents");
    table.SortBy([](const auto&, const Row& row) {
      return std::tie(row.position, row.id);
    });
    table.Sent(&Row::input_index);
    table.Sent(&Row::id);  // results.h5 keeps the ids beside the matrices.
    table.Shown("id", &Row::id, "As given");
    table.Column("position", &Row::position, "Its place in time, from 1");
    table.Column("position_low", &Row::position_low,
                 "The start of an interval around its position");
    table.Column("position_high", &Row::position_high,
                 "The end of that interval");
    table.Column("time", &Row::time, "Its date, as exact as it was given");
    table.Shown(
        "estimated_time",
        [](const auto& cluster, const Row& row) {
          const auto& estimate = cluster.EstimateOf(row).time;
          return estimate ? estimate : row.time;
        },
        "When it probably appeared; for a dated document, its date");
    table.Document("parent", &Row::parent,
                   "The document that it was most likely made from");
    table.Stored("parent_distance", &Row::parent_distance);
    table.Shown(
        "parent_distance",
        [](const auto&, const Row& row) {
          return row.parent ? std::optional(row.parent_distance) : std::nullopt;
        },
        "The word edits between it and its parent");
    table.Shown("earliest", estimated(&Estimate::earliest),
                "The start of an interval around the estimate");
    table.Shown("latest", estimated(&Estimate::latest),
                "The end of that interval");
    table.Shown(
        "root",
        [](const auto& cluster, const Row& row) {
          return cluster.root == cluster.IndexOf(row);
        },
        "Whether it is the root");
    table.Column("date_contradicted", &Row::date_contradicted,
                 "Whether its text speaks against its date");
    table.Column("fragment", &Row::fragment,
                 "Whether it is far shorter than its neighbours");
    table.Column("words", &Row::words, "Its length");
    table.Column("perplexity", &Row::perplexity,
                 "Under the root's trigram model");
    table.Column("source", &Row::source, "Who published it");
    table.Column("parent_confidence", &Row::parent_confidence,
                 "The probability that it was made from its parent");
    table.Column(
        "relation", &Row::relation,
        "What it is of its parent: copy, revision, excerpt or rewrite");
    table.EndWithExtraFields();
  }

  // When an undated document probably appeared.
  struct Estimate {
    static void Declare(auto& table) {
      table.StoredAs("estimates");
      table.Document("id", &Estimate::document, "");
      table.Stored("time", &Estimate::time);
      table.Stored("earliest", &Estimate::earliest);
      table.Stored("latest", &Estimate::latest);
    }

    uint32_t document = 0;
    std::optional<Timestamp> time;
    std::optional<Timestamp> earliest;
    std::optional<Timestamp> latest;
  };

  uint32_t input_index = 0;  // Its place in the Cluster that was analysed.
  std::string id;
  std::optional<Timestamp> time;
  std::string source;
  uint32_t words = 0;
  uint32_t position = 0;  // Zero where the cluster has no timeline.
  std::optional<uint32_t> position_low;
  std::optional<uint32_t> position_high;
  std::optional<uint32_t> parent;
  uint32_t parent_distance = 0;
  double parent_confidence = kUndefined;
  std::string relation;
  bool date_contradicted = false;
  bool fragment = false;
  double perplexity = kUndefined;
};

// What the user should know, such as how the root was chosen.
struct Note {
  static void Declare(auto& table) {
    table.StoredAs("notes");
    table.Stored("text", &Note::text);
  }

  std::string text;
};

struct SummarySentence {
  static void Declare(auto& table) {
    using Row = SummarySentence;
    table.Named("sentences", "The sentences chosen for summaries");
    table.OnlyIf(&AnalysisOptions::uses_summaries);
    table.SortBy([](const auto& cluster, const Row& row) {
      const DocumentResult& document = cluster.documents[row.document];
      return std::tie(document.position, document.id);
    });
    table.Document("id", &Row::document, "The document");
    table.Shown(
        "choice",
        [](const auto& cluster, const Row& row) {
          return &row - cluster.SummaryOf(row.document).data() + 1;
        },
        "Choices 1 to N make the N-sentence summary");
    table.Stored("number", &Row::number);
    table.Shown("sentence", &Row::number, "Its place in the document, from 1");
    table.Column("text", &Row::text, "As written");
  }

  uint32_t document = 0;
  uint32_t number = 0;
  std::string text;
};

struct Evaluation {
  static void Declare(auto& table) {
    using Row = Evaluation;
    table.Named("evaluation", "How well each ranking matches the dates");
    table.MethodColumn(&Row::method);
    table.Column("n", &Row::n, "The dated documents besides the root");
    table.Column("tau", &Row::tau, "Kendall's tau-b over those");
    table.Column("p", &Row::p, "The chance of so high a tau at random");
    table.Column("tau_with_root", &Row::tau_with_root,
                 "Tau with the root too, as the paper has it");
    table.Column("p_with_root", &Row::p_with_root, "Its p");
    table.Column("n_with_root", &Row::n_with_root, "Its documents");
    table.Column("length_tau", &Row::length_tau,
                 "Tau against word counts; near 1 or -1, the ranking reflects "
                 "little but length");
  }

  uint32_t method = 0;
  uint32_t n = 0;
  double tau = kUndefined;
  double p = kUndefined;
  uint32_t n_with_root = 0;
  double tau_with_root = kUndefined;
  double p_with_root = kUndefined;
  double length_tau = kUndefined;
};

struct Rank {
  static void Declare(auto& table) {
    table.Named("rankings", "Each method's order of each cluster");
    table.SortBy([](const auto& cluster, const Rank& row) {
      return std::tie(row.method, row.rank, cluster.documents[row.document].id);
    });
    table.MethodColumn(&Rank::method);
    table.Document("id", &Rank::document, "The document");
    table.Column("score", &Rank::score, "What the method ranks by");
    table.Column("rank", &Rank::rank,
                 "1 for the root alone; equal scores share a rank");
  }

  uint32_t method = 0;
  uint32_t document = 0;
  double score = kUndefined;
  uint32_t rank = 0;
};

struct TreeFit {
  static void Declare(auto& table) {
    table.Named("trees", "How well each tree fits its distances");
    table.OnlyIf(&AnalysisOptions::fits_trees);
    table.MethodColumn(&TreeFit::method);
    table.Shown(
        "file",
        [](const auto& cluster, const TreeFit& row) {
          return cluster.TreeFile(row.method);
        },
        "The tree as Newick, in the study's folder");
    table.Column("sum_of_squares", &TreeFit::sum_of_squares,
                 "As PHYLIP reports it");
    table.Column("average_percent_sd", &TreeFit::average_percent_sd,
                 "As PHYLIP reports it");
    table.Column("percent_deviation", &TreeFit::percent_deviation,
                 "By the paper's formula");
  }

  uint32_t method = 0;
  double sum_of_squares = kUndefined;
  double average_percent_sd = kUndefined;
  double percent_deviation = kUndefined;
};

// One entry of a Tree's arrays.
struct TreeNode {
  static void Declare(auto& table) {
    table.StoredAs("nodes");
    table.MethodColumn(&TreeNode::method);
    table.Stored("parent", &TreeNode::parent);
    table.Stored("length", &TreeNode::length);
    table.Stored("document", &TreeNode::document);
    table.Stored("support", &TreeNode::support);
  }

  uint32_t method = 0;
  int32_t parent = Tree::kNone;
  double length = 0;
  int32_t document = Tree::kNone;
  double support = kUndefined;
};

// Itself the one row of the table of clusters. In its tables, a document is an
// index of `documents`, and a method an index of `methods`.
struct ClusterResult {
  static void Declare(auto& table) {
    using Row = ClusterResult;
    // A cluster that failed has only its name and its error.
    const auto unless_failed = [](auto figure) {
      return [figure](const Row& row, const Row&) {
        return row.failed() ? std::nullopt
                            : std::optional(std::invoke(figure, row));
      };
    };
    const auto of_first = [](std::string DocumentResult::* field) {
      return [field](const Row& row, const Row&) {
        const auto first =
            std::ranges::find(row.documents, 1U, &DocumentResult::position);
        return first == row.documents.end() ? "" : *first.*field;
      };
    };
    table.Named("clusters", "Each cluster's size, dates, notes and any error");
    table.Stored("name", &Row::name);
    table.Stored("key", &Row::key);
    table.Column("group", &Row::group, "Its label, such as \"train\"");
    table.Shown("documents", unless_failed(&Row::size), "How many it has");
    table.Shown("dated", unless_failed(&Row::CountDated),
                "How many have a date");
    table.Shown("sources", unless_failed(&Row::CountSources),
                "How many different sources they name");
    table.Shown("first", &Row::FirstTime, "The earliest date");
    table.Shown("last", &Row::LastTime, "The latest date");
    table.Shown("span_days", &Row::SpanDays, "From the one to the other");
    table.Document("root", &Row::root, "The first document");
    table.Column("direction_confidence", &Row::direction_confidence,
                 "The probability that the timeline does not run backwards");
    table.Shown("notes", &Row::JoinNotes, "What you should know, parted by |");
    table.Stored("error_code", &Row::error_code);
    table.Column("error", &Row::error, "Why it failed");
    table.Shown("first_document", of_first(&DocumentResult::id),
                "The first in the timeline");
    table.Shown("first_source", of_first(&DocumentResult::source),
                "Who published that");
    table.Column("label", &Row::label, "Its key words, if it was found");
  }

  // Its other tables.
  static void ForEachTable(auto visit) {
    visit(&ClusterResult::notes);
    visit(&ClusterResult::documents);
    visit(&ClusterResult::estimates);
    visit(&ClusterResult::candidates);
    visit(&ClusterResult::sentences);
    visit(&ClusterResult::evaluations);
    visit(&ClusterResult::ranks);
    visit(&ClusterResult::trees);
    visit(&ClusterResult::nodes);
    visit(&ClusterResult::facts);
    visit(&ClusterResult::statements);
    visit(&ClusterResult::passages);
    visit(&ClusterResult::passage_places);
    visit(&ClusterResult::trace_blocks);
  }

  static ClusterResult Failed(std::string name, const absl::Status& status);
  bool failed() const { return error_code != 0; }
  absl::Status status() const;

  size_t size() const { return documents.size(); }
  uint32_t IndexOf(const DocumentResult& document) const {
    return &document - documents.data();
  }
  std::vector<std::string> Ids() const;
  std::vector<std::optional<Timestamp>> Times() const;
  // The documents as the timeline orders them; without one, by id.
  std::vector<uint32_t> TimelineOrder() const;

  size_t CountDated() const;
  size_t CountSources() const;
  std::optional<Timestamp> FirstTime() const;
  std::optional<Timestamp> LastTime() const;
  double SpanDays() const;
  std::string JoinNotes() const;

  // All its times are empty if the document has no estimate.
  const DocumentResult::Estimate& EstimateOf(
      const DocumentResult& document) const;
  absl::Span<const SummarySentence> SummaryOf(uint32_t document) const;
  // One for each document, or none if the method ranked nothing.
  absl::Span<const Rank> RanksOf(uint32_t method) const;
  // Rooted at the root, if there is one. Empty if the method fitted none.
  Tree TreeOf(uint32_t method) const;
  // The row of the tree that the method of this name fitted, or NOT_FOUND.
  absl::StatusOr<TreeFit> FindTree(absl::string_view method) const;
  std::string TreeFile(uint32_t method) const;

  std::string name;
  std::string key;    // Names its files. Set only when it is written.
  std::string label;  // Likewise.
  std::string group;
  std::optional<uint32_t> root;
  double direction_confidence = kUndefined;
  int32_t error_code = 0;  // An absl::StatusCode.
  std::string error;
  std::vector<Method> methods;  // The study's.

  std::vector<Note> notes;
  std::vector<DocumentResult> documents;  // In the order of the matrices' rows.
  std::vector<DocumentResult::Estimate> estimates;  // By document.
  std::vector<Candidate> candidates;                // By rank.
  std::vector<SummarySentence> sentences;  // By document, then best first.
  std::vector<Evaluation> evaluations;  // Of each method, if there is a root.
  std::vector<Rank> ranks;              // By method, then by document.
  std::vector<TreeFit> trees;           // By method.
  std::vector<TreeNode> nodes;          // By method, then depth first.

  std::vector<FactSummary> facts;            // The most important first.
  std::vector<FactStatement> statements;     // By fact, then by position.
  std::vector<PassageRecord> passages;       // By passage, then by position.
  std::vector<PassagePlace> passage_places;  // By position, then as they stand.
  std::vector<TraceBlock> trace_blocks;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_CLUSTER_RESULT_H_
