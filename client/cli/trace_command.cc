#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/output/trace_search.h"

namespace docdyn::cli {
namespace {

struct TraceFlags {
  std::string results;
  std::string words;
  std::optional<std::string> cluster;
  size_t limit = 10;
};

// Prints the histories of one cluster at a time.
class HistoryPrinter {
 public:
  explicit HistoryPrinter(const ResultsFile& results) : results_(results) {}

  absl::Status Print(const History<FactStatement>& history) {
    RETURN_IF_ERROR(Load(history, &ClusterResult::statements));
    const uint32_t number = history.rows[0].fact;
    if (number - 1 >= cluster_.facts.size()) {
      return absl::DataLossError("a fact has no summary");
    }
    const FactSummary& fact = cluster_.facts[number - 1];
    Line("", absl::StrCat(cluster_.name, ", fact ", number, ": ", fact.label));
    for (const FactStatement& row : history.rows) {
      std::string status = row.status;
      if (row.first_document == row.document) {
        absl::StrAppend(&status, ", first to say so",
                        row.first_guessed ? kGuess : "");
      }
      Line("  ", absl::StrCat(WhoAndWhen(row.document), ": ", row.value, " (",
                              status, ")"));
      if (row.status != "repeated") Line("      ", row.text);
    }
    Line("  ",
         absl::StrCat(fact.settled ? "Settled at " : "Not settled. Latest: ",
                      fact.latest, ", since ", WhoAndWhen(fact.document), "."));
    std::cout << '\n';
    return absl::OkStatus();
  }

  absl::Status Print(const History<PassageRecord>& history) {
    RETURN_IF_ERROR(Load(history, &ClusterResult::passages));
    Line("",
         absl::StrCat(cluster_.name, ", passage ", history.rows[0].passage));
    absl::string_view last_text;
    for (const PassageRecord& row : history.rows) {
      std::string event = row.event;
      if (row.from && row.event != "removed") {
        absl::StrAppend(&event, row.event == "copied" ? " from " : " as in ",
                        Who(*row.from));
      }
      Line("  ", absl::StrCat(WhoAndWhen(row.document), ": ", event,
                              row.guessed ? kGuess : ""));
      if (std::exchange(last_text, row.text) != row.text)
        Line("      ", row.text);
    }
    std::cout << '\n';
    return absl::OkStatus();
  }

 private:
  static constexpr char kGuess[] = ", if the guessed order is right";

  // Reads the history's cluster, and checks that its rows fit there.
  template <typename Row>
  absl::Status Load(const History<Row>& history,
                    std::vector<Row> ClusterResult::* table) {
    if (std::exchange(loaded_, history.cluster) != history.cluster) {
      ASSIGN_OR_RETURN(cluster_, results_.ReadTables(
                                     history.cluster,
                                     {"clusters", "timeline", "fact_summary"}));
    }
    cluster_.*table = history.rows;
    return CheckTables(cluster_);
  }

  std::string Who(uint32_t index) const {
    const DocumentResult& document = cluster_.documents[index];
    if (document.source.empty()) return document.id;
    return absl::StrCat(document.source, " [", document.id, "]");
  }

  std::string WhoAndWhen(uint32_t index) const {
    const std::optional<Timestamp>& time = cluster_.documents[index].time;
    return absl::StrCat(time ? FormatTimestamp(*time) : "undated", " ",
                        Who(index));
  }

  // Users' text must not drive the terminal, so control characters are shown
  // as spaces. Those from U+0080 to U+009F take two bytes.
  static void Line(absl::string_view indent, std::string text) {
    for (size_t i = 0; i < text.size(); ++i) {
      if (absl::ascii_iscntrl(text[i])) text[i] = ' ';
      if (text[i] == '\xC2' && (text[i + 1] & 0xE0) == 0x80)
        text.replace(i, 2, " ");
    }
    std::cout << indent << text << '\n';
  }

  const ResultsFile& results_;
  std::optional<size_t> loaded_;
  ClusterResult cluster_;
};

template <typename Row>
absl::Status PrintHistories(const std::vector<History<Row>>& histories,
                            const char* kind, size_t limit,
                            HistoryPrinter& printer) {
  for (size_t i = 0; i < std::min(limit, histories.size()); ++i) {
    RETURN_IF_ERROR(printer.Print(histories[i]));
  }
  if (histories.size() > limit) {
    std::cerr << "More " << kind
              << " match: add words, or use --cluster or --limit.\n";
  }
  return absl::OkStatus();
}

absl::Status RunTrace(const TraceFlags& flags) {
  ASSIGN_OR_RETURN(const ResultsFile results, ResultsFile::Open(flags.results));
  if (!results.info().options.traces()) {
    return absl::FailedPreconditionError(
        absl::StrCat(Quoted(flags.results),
                     " has no facts or passages; to get them, repeat "
                     "`docdyn run` with --trace"));
  }
  std::optional<size_t> cluster;
  if (flags.cluster) {
    ASSIGN_OR_RETURN(cluster, results.FindCluster(*flags.cluster));
  }
  ASSIGN_OR_RETURN(
      const TraceMatches matches,
      SearchTrace(results, WordQuery(flags.words), cluster, flags.limit + 1));
  if (matches.facts.empty() && matches.passages.empty()) {
    std::cerr << "No sentence has all the words of " << Quoted(flags.words)
              << ".\n";
  }
  HistoryPrinter printer(results);
  RETURN_IF_ERROR(PrintHistories(matches.facts, "facts", flags.limit, printer));
  return PrintHistories(matches.passages, "passages", flags.limit, printer);
}

}  // namespace

Command AddTraceCommand(CLI::App& app) {
  const auto flags = std::make_shared<TraceFlags>();
  CLI::App& parser = *app.add_subcommand(
      "trace",
      "Print the history of the facts and passages that have some words");
  parser
      .add_option("RESULTS", flags->results,
                  "The folder, or results.h5, of a run with --trace")
      ->required();
  parser
      .add_option("WORDS", flags->words,
                  "Words that a sentence must have, in any order")
      ->required()
      ->check([](const std::string& words) {
        return WordQuery(words).empty() ? "give a word or a number" : "";
      });
  parser.add_option("--cluster", flags->cluster, "Search only this cluster");
  parser
      .add_option("--limit", flags->limit,
                  "The most facts, and the most passages, to print")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  parser.footer(
      "Example:\n"
      "  docdyn run news.jsonl --trace --out out\n"
      "  docdyn trace out \"death toll\"");
  return {&parser, [flags] { return RunTrace(*flags); }};
}

}  // namespace docdyn::cli
