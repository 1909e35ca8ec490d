// Let a clade's profile give the outside leaf j the weight W(j), and ask for it
// to lie r(j) from the clade's top. At a point x of the tree, define
//
//   pull(x)   = the sum of W(j) (r(j) - path(x, j))
//   misfit(x) = the sum of W(j) (r(j) - path(x, j))^2.
//
// Hung from x by a stem l, the clade costs misfit - 2 l pull + l^2 A, where A
// is the sum of all W, so the best stem is max(pull, 0) / A. Along a branch the
// pull is linear and the misfit quadratic, with coefficients that are sums over
// the leaves below. One pass up gathers those, and one pass down minimises on
// each branch.

#include "core/tree/placement_kernel.h"

#include <limits>

#include "core/tree/row_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tree/placement_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace docdyn::fit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, kBatchSize>;
using Doubles = hn::Vec<DoubleTag>;
constexpr DoubleTag kDoubles;

// For each column the panel has every clade's weight, then every clade's reach.
constexpr size_t kPanelRow = 2 * kBatchSize;

// Transposes sixteen rows by interleaving four at a time, twice.
void FillPanel(const CladeBatch& batch, size_t width, float* panel) {
  const hn::CappedTag<float, kRowPadding> floats;
  const size_t lanes = hn::Lanes(floats);
  HWY_ALIGN float quarters[4][4 * kRowPadding];
  for (size_t column = 0; column < width; column += lanes) {
    for (size_t quarter = 0; quarter < 4; ++quarter) {
      const float* low = batch.profiles[quarter] + column;
      const float* high = batch.profiles[quarter + 4] + column;
      hn::StoreInterleaved4(hn::LoadU(floats, low), hn::LoadU(floats, high),
                            hn::LoadU(floats, low + width),
                            hn::LoadU(floats, high + width), floats,
                            quarters[quarter]);
    }
    for (size_t at = 0; at < 4 * lanes; at += lanes) {
      hn::StoreInterleaved4(hn::Load(floats, quarters[0] + at),
                            hn::Load(floats, quarters[1] + at),
                            hn::Load(floats, quarters[2] + at),
                            hn::Load(floats, quarters[3] + at), floats,
                            panel + column * kPanelRow + 4 * at);
    }
  }
}

// Two vectors for each node. The pass up leaves there the weight below the
// node's branch and the pull of those leaves at its upper end. The pass down
// replaces them with the whole pull and misfit at each fork.
class NodeSums {
 public:
  explicit NodeSums(double* sums) : sums_(sums) {}

  double* At(int32_t node) const {
    return sums_ + 2 * hn::Lanes(kDoubles) * node;
  }
  HWY_INLINE Doubles First(int32_t node) const {
    return hn::Load(kDoubles, At(node));
  }
  HWY_INLINE Doubles Second(int32_t node) const {
    return hn::Load(kDoubles, At(node) + hn::Lanes(kDoubles));
  }
  HWY_INLINE void Set(int32_t node, Doubles first, Doubles second) const {
    hn::Store(first, kDoubles, At(node));
    hn::Store(second, kDoubles, At(node) + hn::Lanes(kDoubles));
  }

 private:
  double* sums_;
};

void GatherUp(const Topology& tree, const float* panel, NodeSums sums) {
  const hn::Rebind<float, DoubleTag> floats;
  const int32_t* columns = tree.column.data();
  const int32_t* sizes = tree.size.data();
  const double* lengths = tree.length.data();
  // The sums of the node after this one, which is a fork's first child.
  Doubles weight = hn::Zero(kDoubles);
  Doubles pull = hn::Zero(kDoubles);
  for (int32_t node = tree.nodes() - 1; node >= 0; --node) {
    if (columns[node] == kFork) {
      const int32_t second_child = node + 1 + sizes[node + 1];
      weight = hn::Add(weight, sums.First(second_child));
      pull = hn::Add(pull, sums.Second(second_child));
    } else {
      const float* entry = panel + columns[node] * kPanelRow;
      weight = hn::PromoteTo(kDoubles, hn::LoadU(floats, entry));
      pull = hn::PromoteTo(kDoubles, hn::LoadU(floats, entry + kBatchSize));
      const auto outside = hn::Eq(weight, weight);
      weight = hn::IfThenElseZero(outside, weight);
      pull = hn::IfThenElseZero(outside, pull);
    }
    pull = hn::Sub(pull, hn::Mul(weight, hn::Set(kDoubles, lengths[node])));
    sums.Set(node, weight, pull);
  }
}

HWY_INLINE Doubles Within(Doubles value, Doubles limit) {
  return hn::Min(hn::Max(value, hn::Zero(kDoubles)), limit);
}

// Fills one placement for each lane.
void SearchDown(const Topology& tree, NodeSums sums, const int32_t* clades,
                Placement* placements) {
  const int32_t nodes = tree.nodes();
  const int32_t* parents = tree.parent.data();
  const int32_t* columns = tree.column.data();
  const double* lengths = tree.length.data();
  const Doubles zero = hn::Zero(kDoubles);
  const Doubles total = hn::Add(sums.First(0), sums.First(1));
  const Doubles per_total = hn::Div(hn::Set(kDoubles, 1), total);
  const Doubles total_squared = hn::Mul(total, total);
  const Doubles least_curvature =
      hn::Mul(total_squared, hn::Set(kDoubles, 0x1p-50));
  sums.Set(0, hn::Add(sums.Second(0), sums.Second(1)), zero);

  Doubles best_cost = hn::Set(kDoubles, std::numeric_limits<double>::max());
  Doubles best_branch = hn::Set(kDoubles, 1);
  Doubles best_offset = zero;
  Doubles best_stem = zero;
  for (int32_t node = 1; node < nodes; ++node) {
    const Doubles length = hn::Set(kDoubles, lengths[node]);
    const Doubles pull = sums.First(parents[node]);
    const Doubles misfit = sums.Second(parents[node]);
    // At offset s the pull is pull + slope s, and the misfit is
    // misfit + 2 tilt s + total s^2.
    const Doubles weight_below = sums.First(node);
    const Doubles pull_below = sums.Second(node);
    const Doubles slope = hn::Sub(hn::Add(weight_below, weight_below), total);
    const Doubles tilt = hn::Sub(hn::Add(pull_below, pull_below), pull);
    const Doubles twice_tilt = hn::Add(tilt, tilt);
    if (columns[node] == kFork) {
      sums.Set(
          node, hn::Add(pull, hn::Mul(slope, length)),
          hn::Add(misfit, hn::Mul(length, hn::Add(twice_tilt,
                                                  hn::Mul(total, length)))));
    }

    // The cost is convex along the branch, so it stays above its tangent.
    const Doubles pull_on_stem = hn::Max(pull, zero);
    const Doubles stem_here = hn::Mul(pull_on_stem, per_total);
    const Doubles descent = hn::Mul(hn::Sub(hn::Mul(slope, stem_here), tilt),
                                    hn::Set(kDoubles, 2 * lengths[node]));
    const Doubles cost_here = hn::Sub(misfit, hn::Mul(stem_here, pull_on_stem));
    const auto promising = hn::Lt(hn::Sub(cost_here, descent), best_cost);
    if (hn::AllFalse(kDoubles, promising)) continue;

    // The best offset with a free stem or, if that is negative, with none.
    Doubles offset =
        Within(hn::Div(hn::Sub(hn::Mul(slope, pull), hn::Mul(total, tilt)),
                       hn::Max(hn::Sub(total_squared, hn::Mul(slope, slope)),
                               least_curvature)),
               length);
    const Doubles pull_there =
        hn::Max(hn::Add(pull, hn::Mul(slope, offset)), zero);
    const Doubles stem = hn::Mul(pull_there, per_total);
    offset = hn::IfThenElse(hn::Gt(stem, zero), offset,
                            Within(hn::Mul(tilt, hn::Neg(per_total)), length));
    const Doubles cost =
        hn::Add(hn::Sub(misfit, hn::Mul(stem, pull_there)),
                hn::Mul(offset, hn::Add(twice_tilt, hn::Mul(total, offset))));

    const auto better = hn::And(promising, hn::Lt(cost, best_cost));
    best_cost = hn::IfThenElse(better, cost, best_cost);
    best_branch = hn::IfThenElse(better, hn::Set(kDoubles, node), best_branch);
    best_offset = hn::IfThenElse(better, offset, best_offset);
    best_stem = hn::IfThenElse(better, stem, best_stem);
  }

  HWY_ALIGN double results[5][kBatchSize];
  hn::Store(best_branch, kDoubles, results[0]);
  hn::Store(best_offset, kDoubles, results[1]);
  hn::Store(best_stem, kDoubles, results[2]);
  hn::Store(best_cost, kDoubles, results[3]);
  hn::Store(total, kDoubles, results[4]);
  const size_t lanes = hn::Lanes(kDoubles);
  for (size_t lane = 0; lane < lanes; ++lane) {
    const double* home = sums.At(parents[clades[lane]]) + lane;
    const double stem = lengths[clades[lane]];
    const double cost_at_home =
        home[lanes] + stem * (stem * results[4][lane] - 2 * home[0]);
    placements[lane] = {.branch = static_cast<int32_t>(results[0][lane]),
                        .offset = results[1][lane],
                        .stem = results[2][lane],
                        .gain = cost_at_home - results[3][lane]};
  }
}

void PlaceClades(const Topology& tree, const CladeBatch& batch,
                 PlacementScratch& scratch, Placement* placements) {
  FillPanel(batch, scratch.width, scratch.panel.data());
  const NodeSums sums(scratch.sums.data());
  for (size_t lane = 0; lane < kBatchSize; lane += hn::Lanes(kDoubles)) {
    GatherUp(tree, scratch.panel.data() + lane, sums);
    SearchDown(tree, sums, batch.nodes.data() + lane, placements + lane);
  }
}

}  // namespace
}  // namespace docdyn::fit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace docdyn::fit {

HWY_EXPORT(PlaceClades);

std::array<Placement, kBatchSize> PlaceClades(const Topology& tree,
                                              const CladeBatch& batch,
                                              PlacementScratch& scratch) {
  std::array<Placement, kBatchSize> placements;
  HWY_DYNAMIC_DISPATCH(PlaceClades)(tree, batch, scratch, placements.data());
  return placements;
}

}  // namespace docdyn::fit
#endif  // HWY_ONCE
