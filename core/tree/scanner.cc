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
  return kBatchSize + std::bit_width(leaves) + 1;
}

}  // namespace

// One thread's pass over the clades, from the last node to the first. That
// order finishes a fork's larger child before its smaller, so few profiles wait
// for their parent. A walker makes every profile on its way, which costs far
// less than placing, but places only the batches that it is given.
class Scanner::Walker {
 public:
  explicit Walker(const Problem& problem)
      : problem_(problem),
        profiles_(MostProfiles(problem.leaves().size()) * 2 * problem.width()),
        row_(problem.width()),
        scratch_(problem.width()) {}

  void Restart() {
    walked_ = 0;
    waiting_.clear();
    spent_.clear();
    unused_.clear();
    for (size_t at = 0; at < profiles_.size(); at += 2 * problem_.width()) {
      unused_.push_back(profiles_.data() + at);
    }
  }

  void PlaceLeaves(const Topology& tree, const Objective& objective,
                   absl::Span<const int32_t> columns, Placement* placements) {
    CladeBatch batch = {};
    for (size_t lane = 0; lane < columns.size(); ++lane) {
      spent_.push_back(LeafProfile(objective, columns[lane]));
      batch.profiles[lane] = spent_.back();
    }
    std::copy_n(Place(tree, batch, columns.size()).begin(), columns.size(),
                placements);
  }

  // Places the clades of the steps from `first` to `end`.
  void PlaceSteps(const Topology& tree, const Objective& objective,
                  size_t first, size_t end, Placement* placements) {
    while (walked_ < first) {
      Step(tree, objective);
      Recycle();
    }
    CladeBatch batch = {};
    for (size_t lane = 0; lane < end - first; ++lane) {
      batch.nodes[lane] = Step(tree, objective);
      batch.profiles[lane] = waiting_.back();
    }
    const auto found = Place(tree, batch, end - first);
    for (size_t lane = 0; lane < end - first; ++lane) {
      placements[batch.nodes[lane]] = found[lane];
    }
  }

 private:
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

  // Makes the next node's profile, and returns the node.
  int32_t Step(const Topology& tree, const Objective& objective) {
    const int32_t node = tree.nodes() - static_cast<int32_t>(++walked_);
    if (!tree.IsFork(node)) {
      waiting_.push_back(LeafProfile(objective, tree.column[node]));
      return node;
    }
    float* first = Pop(waiting_);
    float* second = Pop(waiting_);
    waiting_.push_back(Pop(unused_));
    JoinProfiles(first, tree.length[Topology::FirstChild(node)], second,
                 tree.length[tree.SecondChild(node)], problem_.width(),
                 waiting_.back());
    spent_.push_back(first);
    spent_.push_back(second);
    return node;
  }

  void Recycle() {
    while (!spent_.empty()) unused_.push_back(Pop(spent_));
  }

  std::array<Placement, kBatchSize> Place(const Topology& tree,
                                          CladeBatch batch, size_t count) {
    std::fill(batch.profiles.begin() + count, batch.profiles.end(),
              batch.profiles[0]);
    const auto placements = PlaceClades(tree, batch, scratch_);
    Recycle();
    return placements;
  }

  const Problem& problem_;
  LargeBuffer<float> profiles_;
  LargeBuffer<float> row_;
  PlacementScratch scratch_;
  size_t walked_ = 0;
  std::vector<float*> waiting_;  // For their parent.
  std::vector<float*> spent_;    // Needed only until this batch is placed.
  std::vector<float*> unused_;
};

Scanner::Scanner(const Problem& problem, WorkMeter& meter)
    : problem_(problem), meter_(meter) {}

Scanner::~Scanner() = default;

uint64_t Scanner::BytesPerThread(size_t leaves) {
  const size_t floats = 2 * MostProfiles(leaves) + 1 + 2 * kBatchSize;
  return PaddedWidth(leaves) *
         (floats * sizeof(float) + 4 * kBatchSize * sizeof(double));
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
    walkers_.push_back(std::make_unique<Walker>(problem_));
  }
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
    walker.PlaceLeaves(tree, objective, columns.subspan(first, end - first),
                       placements.data() + first);
  });
}

void Scanner::PlaceAllClades(const Topology& tree, const Objective& objective,
                             std::vector<Placement>& placements) {
  placements.resize(tree.nodes());
  ShareOut(tree, tree.nodes() - 2,
           [&](Walker& walker, size_t first, size_t end) {
             walker.PlaceSteps(tree, objective, first, end, placements.data());
           });
}

}  // namespace docdyn::fit
