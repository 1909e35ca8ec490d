#ifndef DOCDYN_CORE_TREE_SCANNER_H_
#define DOCDYN_CORE_TREE_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/tree/placement_kernel.h"
#include "core/tree/problem.h"
#include "core/tree/topology.h"
#include "core/tree/work_meter.h"

namespace docdyn::fit {

// Finds the best place for many clades in a tree that does not change
// meanwhile. Each answer is independent of the others, which is what lets
// vector lanes and threads share the work in any way and get the same result.
class Scanner {
 public:
  // Both must outlive the scanner.
  Scanner(const Problem& problem, WorkMeter& meter);
  ~Scanner();

  static uint64_t BytesPerThread(size_t leaves);

  // One placement for each of `columns`, which are not yet in the tree.
  void PlaceNewLeaves(const Topology& tree, const Objective& objective,
                      absl::Span<const int32_t> columns,
                      std::vector<Placement>& placements);

  // One placement for each node, at its index. A clade that is not worth trying
  // gets one that gains nothing.
  void PlaceClades(const Topology& tree, const Objective& objective,
                   std::vector<Placement>& placements);

 private:
  class Walker;

  // What a scan shares with its walkers.
  struct Plan {
    ForkList forks;
    std::vector<int32_t> clades;  // To be placed, from the last.
    // By node: whether a clade above it is to be placed, and needs its profile.
    std::vector<uint8_t> carried;
  };

  // Has the walkers take the batches that `count` clades make, in order.
  void ShareOut(
      const Topology& tree, size_t count,
      absl::FunctionRef<void(Walker&, size_t first, size_t end)> place);

  const Problem& problem_;
  WorkMeter& meter_;
  Plan plan_;
  std::vector<std::unique_ptr<Walker>> walkers_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_SCANNER_H_
