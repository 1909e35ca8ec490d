#include "core/distance/tile_plan.h"

#include <cstring>

#include "core/base/status_macros.h"
#include "core/distance/all_pairs.h"

namespace docdyn {

TilePlan::TilePlan(const TokenCorpus& texts) : texts_(&texts) {
  for (size_t i = 0; i < texts.size(); ++i) {
    wide_ |= DistanceMatrix::NeedsWide(texts[i].size());
  }
  tiles_.push_back(
      {{0}, "", EstimateDistanceSeconds(texts.size(), texts.token_count())});
}

size_t TilePlan::block_count() const { return 1; }

std::string TilePlan::EncodeBlock(size_t /*block*/) const {
  std::vector<Token> numbers;
  for (size_t i = 0; i < texts_->size(); ++i) {
    const TokenSpan text = (*texts_)[i];
    numbers.push_back(text.size());
    numbers.insert(numbers.end(), text.begin(), text.end());
  }
  return {reinterpret_cast<const char*>(numbers.data()),
          numbers.size() * sizeof(Token)};
}

absl::Span<const Tile> TilePlan::tiles() const { return tiles_; }

absl::Status TilePlan::CheckResult(size_t /*tile*/,
                                   absl::string_view result) const {
  if (result.size() != texts_->size() * texts_->size() * (wide_ ? 4 : 2)) {
    return absl::InvalidArgumentError("a tile's result has the wrong size");
  }
  return absl::OkStatus();
}

absl::StatusOr<DistanceMatrix> TilePlan::Assemble(
    const TileReader& read_tile) const {
  ASSIGN_OR_RETURN(const std::string result, read_tile(0));
  RETURN_IF_ERROR(CheckResult(0, result));
  DistanceMatrix matrix(texts_->size(), texts_->size(), wide_);
  std::memcpy(matrix.mutable_bytes().data(), result.data(), result.size());
  return matrix;
}

MatrixStream TilePlan::Stream(TileReader read_tile) const {
  return {texts_->size(), wide_,
          [this, read_tile = std::move(read_tile)](
              MatrixStream::BandFn consume) -> absl::Status {
            ASSIGN_OR_RETURN(const DistanceMatrix matrix, Assemble(read_tile));
            return consume(0, matrix);
          }};
}

}  // namespace docdyn
