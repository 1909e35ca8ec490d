// Let a clade's profile give the outside leaf j the weight W(j), and ask for it
// to lie r(j) from the clade's top. At a point x of the tree, define
//
//   pull(x)   = the sum of W(j) (r(j) - path(x, j))
//   misfit(x) = the sum of W(j) (r(j) - path(x, j))^2.
//
// Hung from x by a stem l, the clade costs misfit - 2 l pull + l^2 A, where A
// is the sum of all W, so the best stem is max(pull, 0) / A. Along a branch the
// pull is linear and the misfit quadratic, with coefficients that are sums over
// the leaves below. One pass up gathers those, one pass down bounds the cost on
// each branch, and the few branches that the bounds leave are solved exactly.

#include "core/tree/placement_kernel.h"

#include <algorithm>
#include <limits>

#include "absl/types/span.h"
#include "core/tree/row_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/tree/placement_kernel.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace docdyn::fit::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, kBatchSize>;
using Doubles = hn::Vec<DoubleTag>;
constexpr DoubleTag kDoubles;
constexpr size_t kLanes = hn::MaxLanes(kDoubles);

using Lanes = PlacementScratch::Lanes;
using Point = PlacementScratch::Point;
using Prospect = PlacementScratch::Prospect;

// For each column the panel has every clade's weight, then every clade's reach.
constexpr size_t kPanelRow = 2 * kBatchSize;

// Transposes sixteen rows by interleaving four at a time, twice. A clade's own
// leaves get zeros.
HWY_NOINLINE void FillPanel(const CladeBatch& batch, size_t width,
                            float* panel) {
  const hn::CappedTag<float, kRowPadding> floats;
  const size_t lanes = hn::Lanes(floats);
  HWY_ALIGN float quarters[4][4 * kRowPadding];
  for (size_t column = 0; column < width; column += lanes) {
    for (size_t quarter = 0; quarter < 4; ++quarter) {
      const float* low = batch.profiles[quarter] + column;
      const float* high = batch.profiles[quarter + 4] + column;
      const auto low_weight = hn::LoadU(floats, low);
      const auto high_weight = hn::LoadU(floats, high);
      const auto low_outside = hn::Eq(low_weight, low_weight);
      const auto high_outside = hn::Eq(high_weight, high_weight);
      hn::StoreInterleaved4(
          hn::IfThenElseZero(low_outside, low_weight),
          hn::IfThenElseZero(high_outside, high_weight),
          hn::IfThenElseZero(low_outside, hn::LoadU(floats, low + width)),
          hn::IfThenElseZero(high_outside, hn::LoadU(floats, high + width)),
          floats, quarters[quarter]);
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

// Where a batch takes several vectors, each step is done for all of them before
// the next, so that one need not wait for the last result of another.
template <typename Step>
HWY_INLINE void ForEachVector(Step step) {
  HWY_UNROLL(8)
  for (size_t lane = 0; lane < kBatchSize; lane += kLanes) step(lane);
}

HWY_INLINE Doubles All(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE Doubles Get(const Lanes& from, size_t lane) {
  return hn::LoadU(kDoubles, from.data() + lane);
}
HWY_INLINE void Put(Doubles values, Lanes& to, size_t lane) {
  hn::StoreU(values, kDoubles, to.data() + lane);
}

HWY_INLINE Doubles Within(Doubles value, Doubles limit) {
  return hn::Min(hn::Max(value, All(0)), limit);
}

// One vector of PlacementScratch::Below.
struct Sums {
  Doubles weight;
  Doubles pull;
};

HWY_INLINE Sums Lifted(Sums sums, double length) {
  return {sums.weight, sums.pull - sums.weight * All(length)};
}

// Reads the sums below a branch.
struct SumsReader {
  HWY_INLINE Sums OfColumn(int32_t column, size_t lane) const {
    const hn::Rebind<float, DoubleTag> floats;
    const float* entry = panel + column * kPanelRow + lane;
    return {hn::PromoteTo(kDoubles, hn::LoadU(floats, entry)),
            hn::PromoteTo(kDoubles, hn::LoadU(floats, entry + kBatchSize))};
  }
  HWY_INLINE Sums Of(const ForkList::Branch& branch, size_t lane) const {
    if (branch.IsLeaf()) {
      return Lifted(OfColumn(branch.column, lane), branch.length);
    }
    return {Get(below[branch.fork].weight, lane),
            Get(below[branch.fork].pull, lane)};
  }

  // Leaves lie anywhere in the panel, which for a large tree is not in cache.
  HWY_INLINE void Prefetch(const ForkList::Fork& fork) const {
    for (const ForkList::Branch& branch : fork.children) {
      hwy::Prefetch(panel + std::max(branch.column, 0) * kPanelRow);
    }
  }

  const float* panel;
  PlacementScratch::Below* below;
};

// At offset s down a branch, the pull has grown by slope s and the misfit by
// 2 tilt s + total s^2.
struct Course {
  HWY_INLINE Course(Sums sums, Doubles pull, Doubles total)
      : slope(sums.weight + sums.weight - total),
        tilt(sums.pull + sums.pull - pull) {}

  HWY_INLINE Doubles MisfitGrowth(Doubles offset, Doubles total) const {
    return offset * (tilt + tilt + total * offset);
  }

  Doubles slope;
  Doubles tilt;
};

class Placer {
 public:
  Placer(const ForkList& list, const CladeBatch& batch,
         PlacementScratch& scratch)
      : list_(list),
        batch_(batch),
        scratch_(scratch),
        sums_{scratch.panel.data(), scratch.below.data()} {}

  void Place(Placement* placements) {
    const Topology& tree = *list_.tree;
    GatherUp();
    StartAtTop();
    for (const int32_t clade : batch_.nodes) {
      scratch_.is_home[tree.parent[clade]] = 1;
    }
    const size_t prospects = BoundDown();
    for (size_t at = 0; at < prospects; ++at) {
      Examine(list_.forks[scratch_.prospect_forks[at]], scratch_.prospects[at]);
    }
    for (size_t lane = 0; lane < kBatchSize; ++lane) {
      scratch_.is_home[tree.parent[batch_.nodes[lane]]] = 0;
      placements[lane] = {.branch = static_cast<int32_t>(best_branch_[lane]),
                          .offset = best_offset_[lane],
                          .stem = best_stem_[lane],
                          .gain = home_cost_[lane] - best_cost_[lane]};
    }
  }

 private:
  static constexpr size_t kMostLevels = 32;
  static constexpr size_t kForksAhead = 16;

  HWY_NOINLINE HWY_FLATTEN void GatherUp() {
    const SumsReader sums = sums_;
    const ForkList::Fork* forks = list_.forks.data();
    Sums last[kBatchSize / kLanes] = {};  // Of the fork after this one.
    for (size_t at = list_.forks.size(); at-- > 0;) {
      if (at >= kForksAhead) sums.Prefetch(forks[at - kForksAhead]);
      const ForkList::Fork& fork = forks[at];
      const double length = fork.length;
      const auto add_to_last = [&](const ForkList::Branch& other) HWY_ATTR {
        ForEachVector([&](size_t lane) HWY_ATTR {
          Sums& both = last[lane / kLanes];
          const Sums more = sums.Of(other, lane);
          both = Lifted({both.weight + more.weight, both.pull + more.pull},
                        length);
          Put(both.weight, sums.below[at].weight, lane);
          Put(both.pull, sums.below[at].pull, lane);
        });
      };
      // The fork after this one is its first child that is not a leaf.
      const ForkList::Branch& first = fork.children[0];
      const ForkList::Branch& second = fork.children[1];
      if (!first.IsLeaf()) {
        add_to_last(second);
        continue;
      }
      if (second.IsLeaf()) {
        ForEachVector([&](size_t lane) HWY_ATTR {
          last[lane / kLanes] = sums.Of(second, lane);
        });
      }
      add_to_last(first);
    }
  }

  // Costs are counted from a misfit of zero at node 0.
  void StartAtTop() {
    best_cost_.fill(std::numeric_limits<double>::max());
    best_branch_.fill(1);
    ForEachVector([&](size_t lane) HWY_ATTR {
      const Sums top = sums_.OfColumn(list_.tree->column[0], lane);
      const Sums rest = sums_.Of(list_.trunk, lane);
      const Doubles total = top.weight + rest.weight;
      const Doubles pull = top.pull + rest.pull;
      Put(total, total_, lane);
      Put(All(1) / total, per_total_, lane);
      const Course course(rest, pull, total);
      const Doubles length = All(list_.trunk.length);
      Put(pull + course.slope * length, points_[0].pull, lane);
      Put(course.MisfitGrowth(length, total), points_[0].misfit, lane);
      Solve(list_.trunk, pull, All(0), hn::Eq(length, length), lane);
    });
    ceiling_ = best_cost_;
  }

  // Lowers ceiling_ to the least cost at any fork. Lists the clades' homes and
  // the forks whose branches might do better, and returns how many there are.
  HWY_NOINLINE size_t BoundDown() {
    const SumsReader sums = sums_;
    const uint8_t* is_home = scratch_.is_home.data();
    Prospect* prospects = scratch_.prospects.data();
    int32_t* prospect_forks = scratch_.prospect_forks.data();
    size_t count = 0;
    const absl::Span<const ForkList::Fork> forks = list_.forks;
    for (size_t at = 0; at < forks.size(); ++at) {
      if (at + kForksAhead < forks.size()) {
        sums.Prefetch(forks[at + kForksAhead]);
      }
      const ForkList::Fork& fork = forks[at];
      Prospect& prospect = prospects[count];
      auto promising = hn::Lt(All(0), All(0));
      ForEachVector([&](size_t lane) HWY_ATTR {
        const Doubles total = Get(total_, lane);
        const Doubles pull = Get(points_[fork.level].pull, lane);
        const Doubles misfit = Get(points_[fork.level].misfit, lane);
        const Doubles stem = hn::Max(pull, All(0)) * Get(per_total_, lane);
        // The cost is convex along a branch, so it stays above its tangent,
        // which falls by no more than four times this.
        Doubles fall = All(0);
        HWY_UNROLL(2)
        for (int side = 0; side < 2; ++side) {
          const ForkList::Branch& branch = fork.children[side];
          const Doubles length = All(branch.length);
          const Sums below = sums.Of(branch, lane);
          fall = hn::Max(fall, length * (below.weight * stem - below.pull));
          if (branch.IsLeaf()) continue;
          const Course course(below, pull, total);
          Point& next = points_[fork.level + 1 - side];
          Put(pull + course.slope * length, next.pull, lane);
          Put(misfit + course.MisfitGrowth(length, total), next.misfit, lane);
        }
        const Doubles cost = misfit - stem * pull;
        const Doubles least_cost = cost - All(4) * fall;
        const Doubles ceiling = Get(ceiling_, lane);
        promising = hn::Or(promising, hn::Le(least_cost, ceiling));
        Put(hn::Min(ceiling, cost), ceiling_, lane);
        Put(least_cost, prospect.least_cost, lane);
        Put(pull, prospect.point.pull, lane);
        Put(misfit, prospect.point.misfit, lane);
      });
      prospect_forks[count] = static_cast<int32_t>(at);
      if (!hn::AllFalse(kDoubles, promising) || is_home[fork.node]) ++count;
    }
    return count;
  }

  HWY_INLINE void Examine(const ForkList::Fork& fork,
                          const Prospect& prospect) {
    if (scratch_.is_home[fork.node]) NoteHomeCosts(fork, prospect.point);
    ForEachVector([&](size_t lane) HWY_ATTR {
      const auto promising =
          hn::Le(Get(prospect.least_cost, lane), Get(ceiling_, lane));
      if (hn::AllFalse(kDoubles, promising)) return;
      for (const ForkList::Branch& branch : fork.children) {
        Solve(branch, Get(prospect.point.pull, lane),
              Get(prospect.point.misfit, lane), promising, lane);
      }
    });
  }

  void NoteHomeCosts(const ForkList::Fork& fork, const Point& point) {
    for (size_t lane = 0; lane < kBatchSize; ++lane) {
      const int32_t clade = batch_.nodes[lane];
      if (list_.tree->parent[clade] != fork.node) continue;
      const double stem = list_.tree->length[clade];
      home_cost_[lane] = point.misfit[lane] +
                         stem * (stem * total_[lane] - 2 * point.pull[lane]);
    }
  }

  // Finds the best place on a branch, given the pull and misfit at its top, and
  // keeps it in the `wanted` lanes where it is the best so far.
  HWY_INLINE void Solve(const ForkList::Branch& branch, Doubles pull,
                        Doubles misfit, hn::Mask<DoubleTag> wanted,
                        size_t lane) {
    const Doubles total = Get(total_, lane);
    const Doubles per_total = Get(per_total_, lane);
    const Doubles length = All(branch.length);
    const Course course(sums_.Of(branch, lane), pull, total);
    const auto [slope, tilt] = course;
    const Doubles curvature =
        hn::Max(total * total - slope * slope, total * total * All(0x1p-50));
    // The best offset with a free stem or, if that is negative, with none.
    Doubles offset = Within((slope * pull - total * tilt) / curvature, length);
    const Doubles pull_there = hn::Max(pull + slope * offset, All(0));
    const Doubles stem = pull_there * per_total;
    offset = hn::IfThenElse(hn::Gt(stem, All(0)), offset,
                            Within(tilt * hn::Neg(per_total), length));
    const Doubles cost =
        misfit - stem * pull_there + course.MisfitGrowth(offset, total);

    const auto better = hn::And(wanted, hn::Lt(cost, Get(best_cost_, lane)));
    const auto keep = [&](Doubles values, Lanes& best) HWY_ATTR {
      Put(hn::IfThenElse(better, values, Get(best, lane)), best, lane);
    };
    keep(cost, best_cost_);
    keep(All(branch.node), best_branch_);
    keep(offset, best_offset_);
    keep(stem, best_stem_);
  }

  const ForkList& list_;
  const CladeBatch& batch_;
  PlacementScratch& scratch_;
  const SumsReader sums_;

  HWY_ALIGN Lanes total_;  // The weight of all the leaves.
  Lanes per_total_;
  Lanes ceiling_;  // The cost of some place, and so at least the best one's.
  Lanes home_cost_ = {};
  Lanes best_cost_;
  Lanes best_branch_;
  Lanes best_offset_ = {};
  Lanes best_stem_ = {};
  std::array<Point, kMostLevels> points_;  // At the next fork of each level.
};

void PlaceClades(const ForkList& list, const CladeBatch& batch,
                 PlacementScratch& scratch, Placement* placements) {
  FillPanel(batch, scratch.width, scratch.panel.data());
  Placer(list, batch, scratch).Place(placements);
}

}  // namespace
}  // namespace docdyn::fit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace docdyn::fit {

HWY_EXPORT(PlaceClades);

std::array<Placement, kBatchSize> PlaceClades(const ForkList& list,
                                              const CladeBatch& batch,
                                              PlacementScratch& scratch) {
  std::array<Placement, kBatchSize> placements;
  HWY_DYNAMIC_DISPATCH(PlaceClades)(list, batch, scratch, placements.data());
  return placements;
}

}  // namespace docdyn::fit
#endif  // HWY_ONCE
