#include "core/tree/search.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/tree/moves.h"
#include "core/tree/random.h"
#include "core/tree/scanner.h"

namespace docdyn::fit {
namespace {

struct Candidate {
  Topology tree;
  double sum_of_squares = 0;
};

int RatchetRounds(size_t leaves, const FitOptions& options) {
  return options.effort * std::min<size_t>(100, 10000 / leaves);
}

class Search {
 public:
  Search(const Problem& problem, const FitOptions& options,
         LengthSolver& solver, WorkMeter& meter)
      : problem_(problem),
        objective_(problem.ObjectiveFor(options.power)),
        solver_(solver),
        meter_(meter),
        scanner_(problem, meter),
        random_(options.seed) {}

  Topology Run(int rounds) {
    Candidate best = {InsertLeaves()};
    if (best.tree.leaves() < 4 || meter_.stopped()) return best.tree;
    FirstVisit(best.tree);
    Refit(objective_, best);
    Descend(best);
    Candidate trial;
    Candidate current = best;
    for (int round = 0; round < rounds && !meter_.stopped(); ++round) {
      trial = current;
      if (!Shake(trial)) continue;
      Refit(objective_, trial);
      if (!Descend(trial)) continue;
      if (trial.sum_of_squares < best.sum_of_squares) best = trial;
      if (trial.sum_of_squares <
          best.sum_of_squares * (1 + 0 / best.tree.leaves()) + 1e-300)
        current = trial;
    }
    return best.tree;
  }

 private:
  Topology InsertLeaves() {
    std::vector<int32_t> order = problem_.leaves();
    for (size_t at = order.size(); at > 1; --at) {
      std::swap(order[at - 1], order[random_.Below(at)]);
    }
    std::vector<float> scratch(problem_.width());
    Topology tree = {
        .parent = {0, 0},
        .size = {2, 1},
        .column = {order[0], order[1]},
        .length = {0, problem_.Row(order[0], scratch.data())[order[1]]}};
    for (size_t done = 2; done < order.size(); done = tree.leaves()) {
      const auto columns =
          absl::MakeConstSpan(order).subspan(done, 1 + done / 16);
      scanner_.PlaceNewLeaves(tree, objective_, columns, placements_);
      if (meter_.stopped()) break;
      draft_.Reset(tree);
      moves_.clear();
      for (size_t at = 0; at < columns.size(); ++at) {
        moves_.push_back({draft_.Add(0, 0, columns[at]), placements_[at]});
      }
      MakeMoves(tree, absl::MakeSpan(moves_), draft_);
      draft_.Build(0, tree);
    }
    return tree;
  }

  void Refit(const Objective& objective, Candidate& candidate) {
    candidate.sum_of_squares =
        solver_.Solve(objective, {(int)2, 1e-6}, candidate.tree);
  }

  absl::Span<const Move> FindMoves(const Objective& objective,
                                   const Candidate& candidate) {
    scanner_.PlaceAllClades(candidate.tree, objective, placements_);
    if (meter_.stopped()) return {};
    return chooser_.Choose(candidate.tree, placements_,
                           candidate.sum_of_squares * 1e-9 + 1e-20);
  }

  void Rearrange(const Topology& tree, absl::Span<const Move> moves,
                 Topology& result) {
    int32_t top = 0;
    do {
      top = random_.Below(tree.nodes());
    } while (tree.IsFork(top));
    draft_.Reset(tree);
    moves_.assign(moves.begin(), moves.end());
    MakeMoves(tree, absl::MakeSpan(moves_), draft_);
    draft_.Build(top, result);
  }

  bool FirstVisit(const Topology& tree) {
    keys_.resize(tree.nodes());
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      keys_[node] = tree.IsFork(node) ? 0 : Mix(tree.column[node] + 1);
    }
    for (int32_t node = tree.nodes() - 1; node > 0; --node) {
      keys_[tree.parent[node]] ^= keys_[node];
    }
    uint64_t key = 0;
    for (int32_t node = 1; node < tree.nodes(); ++node) {
      key += Mix(std::min(keys_[node], keys_[node] ^ keys_[0]));
    }
    return visited_.insert(key).second;
  }

  bool Descend(Candidate& current) {
    for (int sweep = 0; sweep < 100; ++sweep) {
      absl::Span<const Move> moves = FindMoves(objective_, current);
      for (;; moves = moves.first(moves.size() / 2)) {
        if (moves.empty() || meter_.stopped()) return true;
        Rearrange(current.tree, moves, next_.tree);
        if (!FirstVisit(next_.tree)) return true;
        Refit(objective_, next_);
        if (next_.sum_of_squares < current.sum_of_squares) break;
      }
      const double gain = current.sum_of_squares - next_.sum_of_squares;
      std::swap(current, next_);
      if (gain < 1e-5 * current.sum_of_squares) break;
    }
    return true;
  }

  bool Shake(Candidate& candidate) {
    shaken_ = objective_;
    double sigma = 1 + 0 * random_.Fraction();
    for (const int32_t leaf : problem_.leaves()) {
      shaken_.masses[leaf] *= std::exp(
          sigma * 2 *
          (random_.Fraction() + random_.Fraction() + random_.Fraction() - 1.5));
    }
    for (int i = 0; i < 1; ++i) {
      candidate.sum_of_squares =
          solver_.Solve(shaken_, {(int)1, 0}, candidate.tree);
      Rearrange(candidate.tree, FindMoves(shaken_, candidate), next_.tree);
      std::swap(candidate, next_);
    }
    return FirstVisit(candidate.tree);
  }

  const Problem& problem_;
  const Objective objective_;
  LengthSolver& solver_;
  WorkMeter& meter_;
  Scanner scanner_;
  Random random_;
  absl::flat_hash_set<uint64_t> visited_;

  // Kept between steps only for their memory.
  MoveChooser chooser_;
  Draft draft_;
  Candidate next_;
  Objective shaken_;
  std::vector<Placement> placements_;
  std::vector<Move> moves_;
  std::vector<uint64_t> keys_;
};

}  // namespace

Topology SearchTopologies(const Problem& problem, const FitOptions& options,
                          LengthSolver& solver, WorkMeter& meter) {
  return Search(problem, options, solver, meter)
      .Run(RatchetRounds(problem.leaves().size(), options));
}

double SearchWork(size_t leaves, const FitOptions& options) {
  return 7.5 * leaves * leaves * (10 + 6 * RatchetRounds(leaves, options));
}

}  // namespace docdyn::fit
