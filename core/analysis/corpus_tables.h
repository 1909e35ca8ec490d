#ifndef DOCDYN_CORE_ANALYSIS_CORPUS_TABLES_H_
#define DOCDYN_CORE_ANALYSIS_CORPUS_TABLES_H_

// The tables of a StudyResult that describe the corpus, and not the methods.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <tuple>

#include "core/analysis/options.h"
#include "core/document/timestamp.h"

namespace docdyn {

struct UnclusteredDocument {
  static void Declare(auto& table) {
    using Row = UnclusteredDocument;
    table.Named("unclustered", "The documents that belong with no other");
    table.OnlyIf(std::mem_fn(&AnalysisOptions::find_clusters));
    table.SortBy([](const auto&, const Row& row) {
      return std::tie(row.given_cluster, row.id);
    });
    table.Shown("id", &Row::id, "As given");
    table.Shown("given_cluster", &Row::given_cluster,
                "The cluster that the input put it in");
    table.Shown("time", &Row::time, "Its date, as exact as it was given");
    table.Shown("source", &Row::source, "Who published it");
    table.Shown("input_row", &Row::input_row,
                "Its row in the input, if that gave it no id");
  }

  std::string given_cluster;
  std::string id;
  std::optional<Timestamp> time;
  std::string source;
  std::string input_row;
};

struct SourceCopying {
  static void Declare(auto& table) {
    using Row = SourceCopying;
    table.Named("copying", "Which source is copied by which, most often first");
    table.OmitIfEmpty();
    table.Shown("source", &Row::source, "Who published the parents");
    table.Shown("copied_by", &Row::copied_by, "Who published their children");
    table.Shown("documents", &Row::documents,
                "How many such children there are");
    table.Shown("clusters", &Row::clusters, "In how many clusters");
    table.Shown("share", &Row::share,
                "Their share of all that the copier has in the timelines");
    table.Shown("median_hours", &Row::median_hours,
                "From parent to child, where both have a date");
  }

  std::string source;
  std::string copied_by;
  size_t documents = 0;
  size_t clusters = 0;
  double share = 0;
  std::optional<double> median_hours;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_CORPUS_TABLES_H_
