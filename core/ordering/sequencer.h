#ifndef DOCDYN_CORE_ORDERING_SEQUENCER_H_
#define DOCDYN_CORE_ORDERING_SEQUENCER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/sparse_rows.h"

namespace docdyn {

using Dates = std::vector<std::optional<absl::Time>>;

// What is known of the order besides the texts.
struct Clues {
  uint32_t root = 0;
  bool root_is_first = true;  // Then no date is earlier than the root's.
  Dates dates;                // For each text.

  // Whether something is known of when `text` appeared.
  bool Anchors(uint32_t text) const {
    return dates[text] || (root_is_first && text == root);
  }

  friend bool operator==(const Clues&, const Clues&) = default;
};

// How many texts probably precede a text, and the standard error of that.
struct Place {
  double mean = 0;
  double spread = 0;
};

// A way to order texts that all differ.
class Sequencer {
 public:
  virtual ~Sequencer() = default;

  // A place for each text. A later date never gets an earlier place.
  virtual absl::StatusOr<std::vector<Place>> Arrange(
      const Clues& clues, const ProgressFn& progress) = 0;

  // Other texts that resemble `text`, from the nearest, each with its
  // similarity from 0 to 1.
  virtual absl::Span<const Weighted> Nearest(uint32_t text) const = 0;
};

// The dated texts, from the earliest. Those of one date are in the order of
// `places`, if given.
std::vector<uint32_t> DatedInOrder(const Dates& dates,
                                   const std::vector<Place>& places = {});

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_SEQUENCER_H_
