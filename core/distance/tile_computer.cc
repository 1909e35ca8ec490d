#include "core/distance/tile_computer.h"

#include <cstring>
#include <vector>

#include "core/distance/all_pairs.h"

namespace docdyn {

absl::StatusOr<std::string> TileComputer::Compute(
    absl::string_view /*layout*/, absl::Span<const absl::string_view> blocks) {
  TokenCorpus texts;
  for (const absl::string_view block : blocks) {
    std::vector<Token> numbers(block.size() / sizeof(Token));
    std::memcpy(numbers.data(), block.data(), numbers.size() * sizeof(Token));
    for (TokenSpan rest = numbers; !rest.empty();) {
      if (rest[0] >= rest.size()) {
        return absl::InvalidArgumentError("a block is cut short");
      }
      texts.Add(rest.subspan(1, rest[0]));
      rest.remove_prefix(rest[0] + 1);
    }
  }
  const DistanceMatrix matrix = AllPairsDistances(texts);
  return std::string(matrix.bytes().data(), matrix.bytes().size());
}

}  // namespace docdyn
