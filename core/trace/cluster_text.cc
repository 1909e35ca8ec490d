#include "core/trace/cluster_text.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "core/base/status_macros.h"
#include "core/summary/sentences.h"

namespace docdyn::tracing {
namespace {

constexpr size_t kShortestClause = 40;  // In bytes.
constexpr size_t kLongestClause = 2000;

// Where to cut text that runs on without punctuation: at the space whose last
// few bytes hash lowest. Versions then agree on most cuts, wherever they began.
size_t ArbitraryCut(absl::string_view text) {
  size_t cut = kLongestClause / 2;
  while ((text[cut] & 0xC0) == 0x80) --cut;  // Inside a character.
  uint32_t lowest = UINT32_MAX;
  uint64_t recent = 0;
  for (size_t i = 0; i < kLongestClause / 2; ++i) {
    recent = recent << 8 | static_cast<uint8_t>(std::max(text[i], ' '));
    const uint32_t hash = recent * 0x9E3779B97F4A7C15 >> 32;
    if (i >= kShortestClause && absl::ascii_isspace(text[i]) && hash < lowest) {
      lowest = hash;
      cut = i;
    }
  }
  return cut;
}

size_t FirstClauseSize(absl::string_view sentence) {
  const absl::string_view start = sentence.substr(0, kLongestClause);
  for (const absl::string_view semicolon : {";", "；"}) {
    const size_t found = start.find(semicolon, kShortestClause);
    if (found < start.size() && found + kShortestClause < sentence.size()) {
      return found + semicolon.size();
    }
  }
  return start.size() == sentence.size() ? start.size() : ArbitraryCut(start);
}

class ClusterTextBuilder {
 public:
  absl::Status AddDocument(absl::string_view text) {
    ASSIGN_OR_RETURN(const std::vector<absl::string_view> sentences,
                     SplitSentences(text));
    auto& occurrences = result_.documents.emplace_back();
    for (absl::string_view rest : sentences) {
      while (!rest.empty()) {
        const size_t size = FirstClauseSize(rest);
        const absl::string_view clause =
            absl::StripAsciiWhitespace(rest.substr(0, size));
        rest.remove_prefix(size);
        const auto [known, is_new] = numbers_.try_emplace(clause);
        if (is_new) known->second = AddSentence(clause);
        if (!known->second) continue;
        occurrences.push_back(
            {*known->second,
             static_cast<uint32_t>(clause.data() - text.data())});
      }
    }
    return absl::OkStatus();
  }

  ClusterText Finish() && {
    std::vector<uint32_t> uses(result_.sentences.size());
    for (const auto& occurrences : result_.documents) {
      for (const auto& occurrence : occurrences) ++uses[occurrence.sentence];
    }
    result_.word_counts.resize(result_.words.size());
    for (uint32_t i = 0; i < uses.size(); ++i) {
      for (const Term& term : result_.TermsOf(i)) {
        result_.word_counts[term.word] += uses[i];
      }
    }
    return std::move(result_);
  }

 private:
  // Its number, or none if it has no terms.
  std::optional<uint32_t> AddSentence(absl::string_view text) {
    const uint32_t first = result_.terms.size();
    AppendTerms(text, result_.terms);
    const uint32_t count = result_.terms.size() - first;
    if (count == 0) return std::nullopt;
    for (Term& term : absl::MakeSpan(result_.terms).subspan(first)) {
      const absl::string_view spelling =
          text.substr(term.begin, term.end - term.begin);
      const uint32_t id =
          spellings_.Intern(spelling, text.data() + text.size());
      if (id == word_of_spelling_.size()) {
        word_of_spelling_.push_back(result_.words.Intern(FoldTerm(spelling)));
      }
      term.word = word_of_spelling_[id];
    }
    result_.sentences.push_back({text, first, count});
    return result_.sentences.size() - 1;
  }

  ClusterText result_;
  absl::flat_hash_map<absl::string_view, std::optional<uint32_t>> numbers_;
  StringPool spellings_{1024};
  std::vector<uint32_t> word_of_spelling_;
};

}  // namespace

absl::StatusOr<ClusterText> ReadClusterText(
    absl::Span<const TracedDocument> timeline, const ProgressFn& progress) {
  ClusterTextBuilder builder;
  for (size_t i = 0; i < timeline.size(); ++i) {
    RETURN_IF_ERROR(progress(1.0 * i / timeline.size()));
    RETURN_IF_ERROR(builder.AddDocument(timeline[i].text));
  }
  return std::move(builder).Finish();
}

}  // namespace docdyn::tracing
