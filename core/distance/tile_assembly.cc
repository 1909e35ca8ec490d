// The half of TilePlan that puts results together.

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"
#include "core/distance/cost_model.h"
#include "core/distance/tile_plan.h"
#include "core/distance/transpose.h"

namespace docdyn {

// Gathers the rows of the matrix of distinct texts, a panel at a time.
template <typename T>
class TilePlan::Assembler {
 public:
  Assembler(const TilePlan& plan, const TileReader& read_tile)
      : plan_(plan),
        read_tile_(read_tile),
        rows_(std::min(plan.texts_.size(), kPanelLanes), plan.texts_.size()) {}

  absl::Status LoadPanel(size_t panel) {
    panel_ = plan_.panels_[panel];
    std::vector<size_t> tiles;
    for (size_t tile = 0; tile < plan_.extents_.size(); ++tile) {
      const auto [lane_panel, texts] = plan_.extents_[tile];
      if (lane_panel == panel || Holds(texts.begin)) tiles.push_back(tile);
    }
    std::vector<absl::Status> statuses(tiles.size());
    ParallelFor(tiles.size(),
                [&](size_t i) { statuses[i] = LoadTile(tiles[i]); });
    for (const absl::Status& status : statuses) RETURN_IF_ERROR(status);
    MirrorSquare();
    return absl::OkStatus();
  }

  bool Holds(size_t text) const {
    return panel_.begin <= text && text < panel_.end;
  }

  // Writes the row of a text that it holds, with the corpus's columns.
  void ExpandRow(size_t text, T* to) { plan_.texts_.Expand(Row(text), to); }

 private:
  // So many rows stay in the first cache while they are transposed.
  static constexpr size_t kRowsAtOnce = 32;

  T* Row(size_t text) { return rows_.Row(text - panel_.begin); }

  // No two tiles write the same entry.
  absl::Status LoadTile(size_t tile) {
    const auto [lane_panel, texts] = plan_.extents_[tile];
    ASSIGN_OR_RETURN(const std::string result, read_tile_(tile));
    ASSIGN_OR_RETURN(const std::vector<PackedRow> rows,
                     plan_.ParseResult(tile, result));
    if (Holds(texts.begin)) {
      Unpack(rows, texts.begin,
             Row(texts.begin) + plan_.panels_[lane_panel].begin,
             rows_.columns());
    } else {
      UnpackAsColumns(rows, texts.begin);
    }
    return absl::OkStatus();
  }

  void Unpack(absl::Span<const PackedRow> rows, size_t first_text, T* to,
              size_t stride) const {
    for (size_t i = 0; i < rows.size(); ++i) {
      const T length = plan_.texts_[first_text + i].size();
      rows[i].Unpack(to + i * stride,
                     [length](T shortfall) -> T { return length - shortfall; });
    }
  }

  void UnpackAsColumns(absl::Span<const PackedRow> rows, size_t first_text) {
    Matrix<T> unpacked(kRowsAtOnce, rows_.rows());
    for (size_t top = 0; top < rows.size(); top += kRowsAtOnce) {
      const auto some = rows.subspan(top, kRowsAtOnce);
      Unpack(some, first_text + top, unpacked.Row(0), unpacked.columns());
      Transpose(unpacked.Row(0), unpacked.columns(), some.size(), panel_.size(),
                rows_.Row(0) + first_text + top, rows_.columns());
    }
  }

  // Completes the panel's own square from its lower triangle.
  void MirrorSquare() {
    for (size_t top = panel_.begin; top < panel_.end; top += kRowsAtOnce) {
      const size_t bottom = std::min<size_t>(top + kRowsAtOnce, panel_.end);
      Transpose(Row(top) + panel_.begin, rows_.columns(), bottom - top,
                top - panel_.begin, rows_.Row(0) + top, rows_.columns());
      for (size_t a = top; a < bottom; ++a) {
        for (size_t b = top; b < a; ++b) Row(b)[a] = Row(a)[b];
        Row(a)[a] = 0;
      }
    }
  }

  const TilePlan& plan_;
  const TileReader& read_tile_;
  Range panel_;
  Matrix<T> rows_;
};

absl::StatusOr<DistanceMatrix> TilePlan::Assemble(
    const TileReader& read_tile) const {
  const std::vector<uint32_t>& indices = texts_.indices();
  DistanceMatrix matrix(indices.size(), indices.size(), wide_);
  RETURN_IF_ERROR(matrix.Visit([&]<typename T>(Matrix<T>& table) {
    Assembler<T> assembler(*this, read_tile);
    for (size_t panel = 0; panel < panels_.size(); ++panel) {
      RETURN_IF_ERROR(assembler.LoadPanel(panel));
      for (size_t row = 0; row < indices.size(); ++row) {
        if (assembler.Holds(indices[row])) {
          assembler.ExpandRow(indices[row], table.Row(row));
        }
      }
    }
    return absl::OkStatus();
  }));
  return matrix;
}

template <typename T>
absl::Status TilePlan::StreamInOrder(const TileReader& read_tile,
                                     MatrixStream::BandFn consume) const {
  // A band this small is still in the cache when its consumer reads it.
  constexpr size_t kBandBytes = 1 << 19;
  const std::vector<uint32_t>& indices = texts_.indices();
  Assembler<T> assembler(*this, read_tile);
  size_t next_panel = 0;
  DistanceMatrix band;
  for (size_t top = 0; top < indices.size(); top += band.rows()) {
    const size_t height = std::min(
        kBandBytes / (indices.size() * sizeof(T)) + 1, indices.size() - top);
    if (band.rows() != height) {
      band = DistanceMatrix(height, indices.size(), wide_);
    }
    T* to = reinterpret_cast<T*>(band.mutable_bytes().data());
    for (size_t row = top; row < top + height; ++row, to += indices.size()) {
      if (!assembler.Holds(indices[row])) {
        RETURN_IF_ERROR(assembler.LoadPanel(next_panel++));
      }
      assembler.ExpandRow(indices[row], to);
    }
    RETURN_IF_ERROR(consume(top, band));
  }
  return absl::OkStatus();
}

MatrixStream TilePlan::Stream(TileReader read_tile) const {
  auto read = [this, read_tile = std::move(read_tile)](
                  MatrixStream::BandFn consume) -> absl::Status {
    if (std::ranges::is_sorted(texts_.indices())) {
      return wide_ ? StreamInOrder<uint32_t>(read_tile, consume)
                   : StreamInOrder<uint16_t>(read_tile, consume);
    }
    ASSIGN_OR_RETURN(const DistanceMatrix matrix, Assemble(read_tile));
    return consume(0, matrix);
  };
  return {texts_.indices().size(), wide_, std::move(read)};
}

}  // namespace docdyn
