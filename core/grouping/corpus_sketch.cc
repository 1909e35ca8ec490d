#include "core/grouping/corpus_sketch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/parallel.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// The weight of a term, wherever it occurs, is its rarity (inverse document
// frequency) times the root of its burstiness: the share of the texts with it
// that use it again. Names and subjects are repeated, and rare words that come
// up by chance are not. The constants keep both sound when counts are small.
float TermWeight(double texts, double with_term, double repeating) {
  const double rarity = std::log((texts + 10) / (with_term + 4)) + 0.5;
  const double burstiness = (repeating + 0.15) / (with_term + 2) + 0.05;
  return rarity * std::sqrt(burstiness);
}

struct TermUse {
  uint32_t texts = 0;
  uint32_t repeating = 0;
  uint32_t number = 0;  // In sketches; 0 if it is left out of them.
  float weight = 0;
};

class Sketcher {
 public:
  explicit Sketcher(absl::Span<const DocumentSetting> documents)
      : documents_(documents) {}

  // The first pass, over the chunks in order.
  absl::Status Count(const TermCounts& chunk) {
    if (chunk.size() > documents_.size() - corpus_.text_of.size()) {
      return absl::DataLossError("terms were counted for too many documents");
    }
    first_documents_.push_back(corpus_.text_of.size());
    std::vector<TermUse> uses(chunk.terms.size());
    for (size_t i = 0; i < chunk.size(); ++i) {
      if (chunk[i].empty()) {
        corpus_.text_of.push_back(CorpusSketch::kNoWords);
      } else if (AddDocument(chunk.digests[i])) {
        for (const TermEntry entry : chunk[i]) {
          ++uses[entry.term].texts;
          uses[entry.term].repeating += entry.value > 1 ? 1 : 0;
        }
      }
    }
    for (size_t term = 0; term < uses.size(); ++term) {
      TermUse& total = uses_[chunk.terms[term]];
      total.texts += uses[term].texts;
      total.repeating += uses[term].repeating;
    }
    return absl::OkStatus();
  }

  // Between the passes. A term that only one text has can link none.
  absl::Status WeighTerms() {
    if (corpus_.text_of.size() != documents_.size()) {
      return absl::DataLossError("terms were counted for too few documents");
    }
    by_digest_.clear();
    std::vector<std::pair<uint32_t, TermHash>> shared;
    for (auto& [hash, use] : uses_) {
      use.weight = TermWeight(corpus_.texts.size(), use.texts, use.repeating);
      if (use.texts > 1) shared.emplace_back(use.texts, hash);
    }
    std::ranges::sort(shared, std::greater());
    shared.resize(std::min<size_t>(shared.size(), TermEntry::kMaxTerms - 1));
    for (const auto& [texts, hash] : shared) {
      uses_[hash].number = corpus_.terms.size();
      corpus_.terms.push_back(hash);
      corpus_.texts_with_term.push_back(texts);
    }
    corpus_.sketches = LargeBuffer<Sketch>(corpus_.texts.size());
    for (size_t count = 1; count < damped_.size(); ++count) {
      damped_[count] = 1 + std::log(count);
    }
    return absl::OkStatus();
  }

  // The second pass, over the chunks in any order and on any threads.
  void SketchChunk(size_t index, const TermCounts& chunk) {
    std::vector<WeightedTerm> known;
    known.reserve(chunk.terms.size());
    for (const TermHash hash : chunk.terms) {
      const TermUse& use = uses_.at(hash);
      known.push_back({use.number, use.weight});
    }
    std::vector<WeightedTerm> terms;
    for (size_t i = 0; i < chunk.size(); ++i) {
      const size_t document = first_documents_[index] + i;
      const uint32_t text = corpus_.text_of[document];
      if (text != CorpusSketch::kNoWords &&
          corpus_.texts[text].document == document) {
        corpus_.sketches[text] = SketchText(chunk[i], known, terms);
      }
    }
  }

  // Puts the texts in their final order.
  CorpusSketch Finish() && {
    struct Key {
      auto operator<=>(const Key&) const = default;

      uint32_t part;
      double time;
      uint32_t heaviest_term;
      uint64_t digest;
      uint32_t text;
    };
    std::vector<Key> keys;
    for (const DistinctText& text : corpus_.texts) {
      const uint32_t number = keys.size();
      keys.push_back({text.setting.part, text.setting.time.first,
                      corpus_.sketches[number].entries[0].term, text.digest,
                      number});
    }
    std::ranges::sort(keys);
    std::vector<uint32_t> place(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) place[keys[i].text] = i;
    for (uint32_t& text : corpus_.text_of) {
      if (text != CorpusSketch::kNoWords) text = place[text];
    }
    for (size_t i = 0; i < place.size(); ++i) {
      for (size_t to = place[i]; to != i; to = place[i]) {
        std::swap(corpus_.sketches[i], corpus_.sketches[to]);
        std::swap(corpus_.texts[i], corpus_.texts[to]);
        std::swap(place[i], place[to]);
      }
    }
    return std::move(corpus_);
  }

 private:
  // Adds the next document, and returns whether its text is new.
  bool AddDocument(uint64_t digest) {
    const uint32_t document = corpus_.text_of.size();
    const DocumentSetting& setting = documents_[document];
    const auto [found, is_new] =
        by_digest_.try_emplace({setting.part, digest}, corpus_.texts.size());
    if (is_new) corpus_.texts.push_back({setting, digest, document});
    corpus_.texts[found->second].setting.time.Include(setting.time);
    corpus_.text_of.push_back(found->second);
    return is_new;
  }

  // The terms that are kept stand for all the shared ones, and take over their
  // weight. What no other text has still counts against every likeness.
  Sketch SketchText(absl::Span<const TermEntry> counts,
                    absl::Span<const WeightedTerm> known,
                    std::vector<WeightedTerm>& terms) const {
    terms.resize(counts.size());
    WeightedTerm* next = terms.data();
    float whole = 0;
    float shared = 0;
    for (const TermEntry entry : counts) {
      const WeightedTerm term = known[entry.term];
      const float weight = term.weight * damped_[entry.value];
      const float kept = term.term == 0 ? 0 : weight;
      *next++ = {term.term, kept};
      whole += weight * weight;
      shared += kept * kept;
    }
    Sketch sketch = Sketch::Of(terms);
    if (shared > 0) {
      sketch.scale *= std::sqrt(shared / whole / sketch.SquaredLength());
    }
    return sketch;
  }

  absl::Span<const DocumentSetting> documents_;
  CorpusSketch corpus_;
  std::vector<size_t> first_documents_;  // By chunk.
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, uint32_t> by_digest_;
  absl::flat_hash_map<TermHash, TermUse> uses_;
  // The worth of a term by the times that a text uses it.
  std::array<float, TermEntry::kMaxValue + 1> damped_ = {};
};

// Loads a few chunks at a time, and gives each to `at_once`, in parallel, and
// then to `in_order`.
template <typename AtOnce, typename InOrder>
absl::Status ForEachChunk(size_t chunks, const LoadChunkFn& load,
                          const ProgressFn& progress, AtOnce at_once,
                          InOrder in_order) {
  const size_t step = std::min(2 * AvailableThreads(), 8);
  for (size_t first = 0; first < chunks; first += step) {
    std::vector<absl::StatusOr<TermCounts>> loaded(
        std::min(step, chunks - first));
    ParallelFor(loaded.size(), [&](size_t i) {
      loaded[i] = load(first + i);
      if (loaded[i].ok()) at_once(first + i, *loaded[i]);
    });
    for (const absl::StatusOr<TermCounts>& chunk : loaded) {
      RETURN_IF_ERROR(chunk.ok() ? in_order(*chunk) : chunk.status());
    }
    RETURN_IF_ERROR(progress(static_cast<double>(first) / chunks));
  }
  return absl::OkStatus();
}

}  // namespace

TimeSpan TimeSpan::Of(const std::optional<Timestamp>& time) {
  if (!time.has_value()) return {};
  const TimeSpan span = {
      absl::ToDoubleSeconds(time->begin() - absl::UnixEpoch()),
      absl::ToDoubleSeconds(time->end() - absl::UnixEpoch())};
  return std::isfinite(span.length()) ? span : TimeSpan();
}

void TimeSpan::Include(const TimeSpan& other) {
  first = std::min(first, other.first);
  last = std::max(last, other.last);
}

absl::StatusOr<CorpusSketch> SketchCorpus(
    absl::Span<const DocumentSetting> documents, size_t chunks,
    const LoadChunkFn& load, const ProgressFn& progress) {
  Sketcher sketcher(documents);
  RETURN_IF_ERROR(ForEachChunk(
      chunks, load, PartOf(progress, 0, 0.4), [](size_t, const TermCounts&) {},
      [&](const TermCounts& chunk) { return sketcher.Count(chunk); }));
  RETURN_IF_ERROR(sketcher.WeighTerms());
  RETURN_IF_ERROR(ForEachChunk(
      chunks, load, PartOf(progress, 0.4, 1),
      [&](size_t index, const TermCounts& chunk) {
        sketcher.SketchChunk(index, chunk);
      },
      [](const TermCounts&) { return absl::OkStatus(); }));
  return std::move(sketcher).Finish();
}

}  // namespace docdyn
