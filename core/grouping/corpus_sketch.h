#ifndef DOCDYN_CORE_GROUPING_CORPUS_SKETCH_H_
#define DOCDYN_CORE_GROUPING_CORPUS_SKETCH_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/large_buffer.h"
#include "core/base/progress.h"
#include "core/document/timestamp.h"
#include "core/grouping/sketch.h"
#include "core/grouping/terms.h"

namespace docdyn {

// From the first to the last of some times, in seconds. Empty for none.
struct TimeSpan {
  // Empty for a time with an open end.
  static TimeSpan Of(const std::optional<Timestamp>& time);

  bool empty() const { return first > last; }
  double middle() const { return (first + last) / 2; }
  double length() const { return last - first; }
  void Include(const TimeSpan& other);

  double first = std::numeric_limits<double>::infinity();
  double last = -std::numeric_limits<double>::infinity();
};

// What is known of a document besides its text.
struct DocumentSetting {
  // Documents of different parts are never grouped together.
  uint32_t part = 0;
  TimeSpan time;
};

// The documents of one part that have the same words.
struct DistinctText {
  DocumentSetting setting;
  uint64_t digest = 0;
  uint32_t document = 0;  // One of them.
};

// A corpus without its texts. Nothing in it but the numbers of documents
// depends on their order, or on how they were divided into chunks.
struct CorpusSketch {
  static constexpr uint32_t kNoWords = std::numeric_limits<uint32_t>::max();

  // By part and then time, or else by heaviest term, so that neighbours in this
  // order are more likely to be related.
  std::vector<DistinctText> texts;
  LargeBuffer<Sketch> sketches;   // By text; of length 1 at most.
  std::vector<uint32_t> text_of;  // By document; or kNoWords.
  // By the number that a term has in sketches.
  std::vector<TermHash> terms = {0};
  std::vector<float> texts_with_term = {1};
};

// Returns the counts of one chunk. It is called from several threads at once.
using LoadChunkFn = std::function<absl::StatusOr<TermCounts>(size_t chunk)>;

// The `chunks` hold the `documents` in order. Each is loaded twice, and only a
// few are in memory at once. Runs on AvailableThreads().
absl::StatusOr<CorpusSketch> SketchCorpus(
    absl::Span<const DocumentSetting> documents, size_t chunks,
    const LoadChunkFn& load, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_CORPUS_SKETCH_H_
