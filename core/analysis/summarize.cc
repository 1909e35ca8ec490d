#include "core/analysis/summarize.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/waves.h"
#include "core/base/progress.h"
#include "core/base/status_macros.h"
#include "core/summary/centroid.h"
#include "core/summary/sentences.h"
#include "core/text/token_corpus.h"
#include "core/text/tokenizer.h"

namespace docdyn {

absl::StatusOr<ClusterSummaries> ClusterSummaries::Create(
    absl::Span<const absl::string_view> texts, Tokenizer tokenizer,
    size_t limit, const ProgressFn& progress) {
  const size_t count = texts.size();
  const auto bytes = [&](size_t i) { return texts[i].size(); };
  ClusterSummaries summaries;
  summaries.plain_texts_.resize(count);
  std::vector<absl::StatusOr<std::vector<absl::string_view>>> split(count);
  RETURN_IF_ERROR(
      ParallelForInWaves(count, bytes, PartOf(progress, 0, 0.5), [&](size_t i) {
        split[i] = SplitSentences(
            summaries.plain_texts_[i].emplace(texts[i], tokenizer).view());
      }));

  std::vector<absl::string_view> sentences;
  for (const auto& parts : split) {
    RETURN_IF_ERROR(parts.status());
    sentences.insert(sentences.end(), parts->begin(), parts->end());
  }
  TokenizedTexts tokenized = Tokenize(sentences, tokenizer);
  summaries.corpus_ =
      std::make_unique<TokenCorpus>(std::move(tokenized.corpus));
  Sentences words(sentences.size());
  for (size_t i = 0; i < words.size(); ++i) {
    words[tokenized.source_index[i]] = (*summaries.corpus_)[i];
  }

  summaries.spellings_.resize(count);
  summaries.words_.resize(count);
  for (size_t i = 0, next = 0; i < count; ++i) {
    for (const size_t end = next + split[i]->size(); next < end; ++next) {
      if (words[next].empty()) continue;
      summaries.spellings_[i].push_back(sentences[next]);
      summaries.words_[i].push_back(words[next]);
    }
  }

  const std::vector<double> idf = InverseDocumentFrequencies(
      summaries.words_, summaries.corpus_->vocabulary_size());
  summaries.chosen_.resize(count);
  // A long summary of a long text must not outlast a request to stop.
  std::mutex mutex;
  absl::Status status;
  double done = 0;
  const auto go_on = [&] {
    const std::lock_guard lock(mutex);
    if (status.ok()) status = PartOf(progress, 0.75, 1)(done);
    return status.ok();
  };
  RETURN_IF_ERROR(ParallelForInWaves(
      count, bytes,
      [&](double fraction) {
        done = fraction;
        go_on();
        return status;
      },
      [&](size_t i) {
        summaries.chosen_[i] =
            ChooseSentences(summaries.words_[i], idf, limit, go_on);
      }));
  return summaries;
}

std::vector<SummarySentence> ClusterSummaries::Chosen() const {
  std::vector<SummarySentence> sentences;
  for (uint32_t text = 0; text < chosen_.size(); ++text) {
    for (const uint32_t index : chosen_[text]) {
      sentences.push_back(
          {text, index + 1, std::string(spellings_[text][index])});
    }
  }
  return sentences;
}

TokenCorpus ClusterSummaries::Words(size_t length) const {
  TokenCorpus summaries;
  std::vector<uint32_t> taken;
  std::vector<Token> summary;
  for (size_t text = 0; text < chosen_.size(); ++text) {
    taken = chosen_[text];
    taken.resize(std::min(length, taken.size()));
    std::ranges::sort(taken);
    summary.clear();
    for (const uint32_t index : taken) {
      const TokenSpan sentence = words_[text][index];
      summary.insert(summary.end(), sentence.begin(), sentence.end());
    }
    summaries.Add(summary);
  }
  return summaries;
}

}  // namespace docdyn
