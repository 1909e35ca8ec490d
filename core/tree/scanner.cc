#include "core/tree/scanner.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <limits>

#include "core/base/large_buffer.h"
#include "core/base/parallel.h"
#include "core/tree/row_kernels.h"

namespace docdyn::fit {
namespace {

// A batch's profiles, and one for each time that a path down the tree can enter
// a smaller child.
size_t MostProfiles(size_t leaves) {
  return kBatchSize + std::bit_width(leaves) + 2;
}

// Most forks of a large tree lie on long stems, each with a twig to one side.
// Moving all that lies beyond such a twig gains little that moving twigs does
// not, and neither does moving a large part of the tree.
bool IsWorthPlacing(const Topology& tree, int32_t node) {
  const int32_t size = tree.size[node];
  const int32_t sibling = tree.size[tree.parent[node]] - size - 1;
  constexpr int32_t kSmall = 32;
  constexpr int32_t kModerate = 512;
  constexpr int32_t kTwigIsOneIn = 16;
  constexpr int32_t kLargeIsOneIn = 8;
  return size < kSmall ||
         (size / kTwigIsOneIn < sibling &&
          size < std::max(kModerate, tree.nodes() / kLargeIsOneIn));
}

}  // namespace

// One thread's pass over the clades, from the last node to the first. That
// order finishes a fork's larger child before its smaller, so few profiles wait
// for their parent. A walker makes each profile on its way that a later clade
// may need, which costs far less than placing, but places only the batches that
// it is given.
class Scanner::Walker {
 public:
  Walker(const Problem& problem, const Plan& plan)
      : problem_(problem),
        plan_(plan),
        profiles_(MostProfiles(problem.leaves().size()) * 2 * problem.width()),
        row_(problem.width()),
        scratch_(problem.width()) {}

  void Restart() {
    next_node_ = tree().nodes() - 1;
    waiting_.clear();
    unused_.clear();
    for (size_t at = 0; at < profiles_.size(); at += 2 * problem_.width()) {
      unused_.push_back(profiles_.data() + at);
    }
  }

  void PlaceLeaves(const Objective& objective,
                   absl::Span<const int32_t> columns, Placement* placements) {
    for (size_t lane = 0; lane < columns.size(); ++lane) {
      spent_.push_back(LeafProfile(objective, columns[lane]));
      batch_.profiles[lane] = spent_.back();
    }
    std::copy_n(Place(columns.size()).begin(), columns.size(), placements);
  }

  void PlaceNodes(const Objective& objective, absl::Span<const int32_t> nodes,
                  Placement* placements) {
    for (size_t lane = 0; lane < nodes.size(); ++lane) {
      for (; next_node_ > nodes[lane]; --next_node_) {
        if (!plan_.carried[next_node_] && !HasWaitingChildren()) continue;
        HandOn(plan_.carried[next_node_] ? NextProfile(objective) : nullptr);
      }
      float* profile = NextProfile(objective);
      batch_.nodes[lane] = next_node_;
      batch_.profiles[lane] = profile;
      HandOn(profile);
      --next_node_;
    }
    const auto found = Place(nodes.size());
    for (size_t lane = 0; lane < nodes.size(); ++lane) {
      placements[nodes[lane]] = found[lane];
    }
  }

 private:
  const Topology& tree() const { return *plan_.forks.tree; }

  static float* Pop(std::vector<float*>& stack) {
    float* top = stack.back();
    stack.pop_back();
    return top;
  }

  float* LeafProfile(const Objective& objective, int32_t column) {
    float* profile = Pop(unused_);
    StartProfile(objective.weighting, problem_.Row(column, row_.data()),
                 objective.masses[column], objective.masses.data(),
                 problem_.width(), profile);
    // It spreads to the profile of each clade that holds this leaf.
    profile[column] = std::numeric_limits<float>::quiet_NaN();
    return profile;
  }

  bool HasWaitingChildren() const {
    return tree().IsFork(next_node_) &&
           plan_.carried[Topology::FirstChild(next_node_)];
  }

  float* NextProfile(const Objective& objective) {
    if (!tree().IsFork(next_node_)) {
      return LeafProfile(objective, tree().column[next_node_]);
    }
    float* profile = Pop(unused_);
    JoinProfiles(waiting_.back(),
                 tree().length[Topology::FirstChild(next_node_)],
                 waiting_[waiting_.size() - 2],
                 tree().length[tree().SecondChild(next_node_)],
                 problem_.width(), profile);
    return profile;
  }

  // Lets go of the next node's children, and keeps its own profile, if it has
  // one, for as long as it is needed.
  void HandOn(float* profile) {
    if (HasWaitingChildren()) {
      Release(Pop(waiting_));
      Release(Pop(waiting_));
    }
    if (plan_.carried[next_node_]) {
      waiting_.push_back(profile);
    } else if (profile != nullptr) {
      Release(profile);
    }
  }

  void Release(float* profile) {
    const bool in_batch = std::ranges::count(batch_.profiles, profile) > 0;
    (in_batch ? spent_ : unused_).push_back(profile);
  }

  std::array<Placement, kBatchSize> Place(size_t count) {
    std::fill(batch_.profiles.begin() + count, batch_.profiles.end(),
              batch_.profiles[0]);
    const auto placements = fit::PlaceClades(plan_.forks, batch_, scratch_);
    batch_ = {};
    while (!spent_.empty()) unused_.push_back(Pop(spent_));
    return placements;
  }

  const Problem& problem_;
  const Plan& plan_;
  LargeBuffer<float> profiles_;
  LargeBuffer<float> row_;
  PlacementScratch scratch_;
  CladeBatch batch_ = {};
  int32_t next_node_ = 0;
  std::vector<float*> waiting_;  // For their parent.
  std::vector<float*> spent_;    // Needed only until this batch is placed.
  std::vector<float*> unused_;
};

Scanner::Scanner(const Problem& problem, WorkMeter& meter)
    : problem_(problem), meter_(meter) {}

Scanner::~Scanner() = default;

uint64_t Scanner::BytesPerThread(size_t leaves) {
  const size_t floats = 2 * MostProfiles(leaves) + 1;
  return PaddedWidth(leaves) *
         (floats * sizeof(float) + PlacementScratch::kBytesPerColumn);
}

void Scanner::ShareOut(
    const Topology& tree, size_t count,
    absl::FunctionRef<void(Walker&, size_t first, size_t end)> place) {
  // Less work than this would not repay waking a thread.
  constexpr size_t kLeastWorkPerThread = size_t{1} << 17;
  const size_t work_per_clade = tree.nodes() + problem_.width();
  const size_t threads = std::clamp<size_t>(
      count * work_per_clade / kLeastWorkPerThread, 1, AvailableThreads());
  while (walkers_.size() < threads) {
    walkers_.push_back(std::make_unique<Walker>(problem_, plan_));
  }
  plan_.forks.Reset(tree);
  std::atomic<size_t> next = 0;
  ParallelFor(threads, [&](size_t thread) {
    Walker& walker = *walkers_[thread];
    walker.Restart();
    for (size_t first = next.fetch_add(kBatchSize);
         first < count && meter_.Add(kBatchSize * work_per_clade);
         first = next.fetch_add(kBatchSize)) {
      place(walker, first, std::min(first + kBatchSize, count));
    }
  });
}

void Scanner::PlaceNewLeaves(const Topology& tree, const Objective& objective,
                             absl::Span<const int32_t> columns,
                             std::vector<Placement>& placements) {
  placements.resize(columns.size());
  ShareOut(tree, columns.size(), [&](Walker& walker, size_t first, size_t end) {
    walker.PlaceLeaves(objective, columns.subspan(first, end - first),
                       placements.data() + first);
  });
}

void Scanner::PlaceClades(const Topology& tree, const Objective& objective,
                          std::vector<Placement>& placements) {
  placements.assign(tree.nodes(), {});
  plan_.clades.clear();
  plan_.carried.assign(tree.nodes(), 0);
  for (int32_t node = 2; node < tree.nodes(); ++node) {
    const bool placed = IsWorthPlacing(tree, node);
    if (placed) plan_.clades.push_back(node);
    if (tree.IsFork(node) && (placed || plan_.carried[node])) {
      plan_.carried[Topology::FirstChild(node)] = 1;
      plan_.carried[tree.SecondChild(node)] = 1;
    }
  }
  std::ranges::reverse(plan_.clades);
  ShareOut(tree, plan_.clades.size(),
           [&](Walker& walker, size_t first, size_t end) {
             walker.PlaceNodes(objective, {&plan_.clades[first], end - first},
                               placements.data());
           });
}

}  // namespace docdyn::fit
