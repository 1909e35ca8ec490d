// Facts and passages through time.

#include "core/trace/trace.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"
#include "core/text/plain_text.h"
#include "core/trace/search.h"

namespace docdyn {
namespace {

StageCost TraceCost(const ClusterSize& size,
                    const AnalysisOptions& /*options*/) {
  constexpr double kSecondsPerWord = 500e-9;
  constexpr uint64_t kWorkingBytesPerByte = 20;
  constexpr uint64_t kResultBytesPerByte = 5;
  return {kSecondsPerWord * size.typical_words(),
          kWorkingBytesPerByte * size.text_bytes,
          kResultBytesPerByte * size.text_bytes};
}

// Fills in how sure each place is. `order` is the documents in the timeline.
void MarkDoubtfulPlaces(const StageContext& cluster,
                        absl::Span<const uint32_t> order,
                        absl::Span<TracedDocument> timeline) {
  const ClusterResult& result = cluster.result;
  const auto time_at = [&](uint32_t i) {
    return result.documents[order[i]].time;
  };
  std::optional<uint32_t> last_dated;
  uint32_t first_tied = 0;  // Of the run of overlapping dates that ends there.
  for (uint32_t i = 0; i < order.size(); ++i) {
    const DocumentResult& document = result.documents[order[i]];
    if (!document.time) {
      timeline[i].guessed = cluster.marked_root != order[i];
      const uint32_t earliest =
          document.position_low.value_or(document.position);
      timeline[i].may_precede =
          document.position - std::min(earliest, document.position);
      continue;
    }
    if (!last_dated || !document.time->Overlaps(*time_at(*last_dated))) {
      first_tied = i;
    } else if (!document.time->Overlaps(*time_at(first_tied))) {
      first_tied = *last_dated;
    }
    timeline[i].may_precede = i - first_tied;
    last_dated = i;
  }
}

// With single spaces, since where lines break is no part of a passage.
std::string OneLine(absl::string_view text) {
  std::string line;
  line.reserve(text.size());
  for (const char c : text) {
    if (c != '\0' && !absl::ascii_isspace(c)) {
      line += c;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

void AddFactRows(const Fact& fact, absl::Span<const uint32_t> order,
                 ClusterResult& result) {
  constexpr const char* kStatuses[] = {"new", "repeated", "changed",
                                       "disputed"};
  const uint32_t number = result.facts.size() + 1;
  uint32_t values = 0;
  for (const Statement& statement : fact.statements) {
    values += statement.first_document == statement.document ? 1 : 0;
    result.statements.push_back(
        {number, order[statement.document], OneLine(statement.value),
         statement.number.value_or(kUndefined), OneLine(statement.sentence),
         statement.number_high.value_or(kUndefined),
         kStatuses[static_cast<int>(statement.status)],
         order[statement.first_document], statement.first_guessed});
  }
  result.facts.push_back(
      {number, OneLine(fact.label),
       static_cast<uint32_t>(fact.statements.size()), values,
       result.statements.back().value, fact.settled,
       order[fact.statements[fact.standing_since].document]});
}

void AddPassageRows(const Trace& trace, absl::Span<const uint32_t> order,
                    ClusterResult& result) {
  constexpr const char* kEvents[] = {"added", "reworded", "removed", "restored",
                                     "copied"};
  result.passages.reserve(trace.events.size());
  for (const PassageEvent& event : trace.events) {
    result.passages.push_back(
        {event.passage + 1, order[event.document],
         kEvents[static_cast<int>(event.change)], OneLine(event.text),
         event.from ? std::optional(order[*event.from]) : std::nullopt,
         event.guessed});
  }
  result.passage_places.reserve(trace.spans.size());
  for (const PassageSpan& span : trace.spans) {
    result.passage_places.push_back({order[span.document], span.passage + 1,
                                     span.begin, span.end,
                                     order[span.worded_in]});
  }
}

// `history` is the member that numbers a row's fact or passage.
template <typename Row>
absl::Status AddBlocks(const std::vector<Row>& rows, uint32_t Row::* history,
                       const ProgressFn& progress, ClusterResult& result) {
  // Smaller blocks would spare a search more rows, and give it more filters.
  constexpr size_t kBlockWords = 400;
  WordFilterBuilder filter;
  uint32_t count = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (count++ == 0 || rows[i].text != rows[i - 1].text)
      filter.Add(rows[i].text);
    if (i + 1 == rows.size() || (filter.words_added() >= kBlockWords &&
                                 rows[i].*history != rows[i + 1].*history)) {
      result.trace_blocks.push_back({std::is_same_v<Row, FactStatement>,
                                     std::exchange(count, 0), filter.Finish()});
      RETURN_IF_ERROR(progress(1.0 * i / rows.size()));
    }
  }
  return absl::OkStatus();
}

absl::Status TraceStage(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  const std::vector<uint32_t> order = result.TimelineOrder();
  std::vector<uint32_t> places(order.size());
  for (uint32_t i = 0; i < order.size(); ++i) places[order[i]] = i;
  std::deque<PlainText> texts;
  std::vector<TracedDocument> timeline;
  for (const uint32_t i : order) {
    RETURN_IF_ERROR(progress(0.05 * timeline.size() / order.size()));
    const DocumentResult& document = result.documents[i];
    texts.emplace_back(cluster.texts[i], cluster.options.tokenizer);
    timeline.push_back({texts.back().view(), document.source});
    if (document.parent && places[*document.parent] < places[i]) {
      timeline.back().parent = places[*document.parent];
    }
  }
  MarkDoubtfulPlaces(cluster, order, absl::MakeSpan(timeline));

  ASSIGN_OR_RETURN(const Trace trace,
                   TraceCluster(timeline, PartOf(progress, 0.05, 0.8)));
  for (const Fact& fact : trace.facts) AddFactRows(fact, order, result);
  AddPassageRows(trace, order, result);
  RETURN_IF_ERROR(AddBlocks(result.statements, &FactStatement::fact,
                            PartOf(progress, 0.8, 0.85), result));
  return AddBlocks(result.passages, &PassageRecord::passage,
                   PartOf(progress, 0.85, 1), result);
}

}  // namespace

extern const Stage kTraceStage = {
    .wanted = [](const AnalysisOptions& options) { return options.trace; },
    .reads_texts = true,
    .cost = TraceCost,
    .run = TraceStage};

}  // namespace docdyn
