#include "core/tree/search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/tree/moves.h"
#include "core/tree/random.h"
#include "core/tree/scanner.h"

namespace docdyn::fit {
namespace {

struct Candidate {
  Topology tree;
  double sum_of_squares = 0;
};

// A round costs as much as a whole descent, and gains less the larger the tree.
double MostRounds(size_t leaves, const FitOptions& options) {
  constexpr double kMostRounds = 120;
  constexpr double kLargestWithMost = 40;
  const double ratio = std::min(1.0, kLargestWithMost / leaves);
  constexpr double kLargestWithOne = 1200;
  const double middling = ratio * kLargestWithOne / kLargestWithMost;
  return options.effort *
         std::max({kMostRounds * ratio * ratio, middling, 0.5});
}

// A sweep that gains less than this share of the sum is a descent's last. For a
// large tree that is about how much two seeds differ.
double LeastSweepGain(double leaves) {
  return std::min(std::max(1e-8, 1e-11 * leaves) * leaves, 4e-3);
}

// A factor whose logarithm is about normal, with this deviation in bits.
float RandomFactor(double deviation, Random& random) {
  double sum = 0;
  for (int draw = 0; draw < 3; ++draw) sum += 2 * random.Fraction() - 1;
  const double bits = deviation * sum;
  const double whole = std::floor(bits);
  return std::ldexp(1 + bits - whole, static_cast<int>(whole));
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

  Topology Run(double most_rounds) {
    Candidate best = {InsertLeaves()};
    if (best.tree.leaves() < 4 || meter_.stopped()) return best.tree;
    Visit(best);
    Descend(best);
    Improve(most_rounds, best);
    return best.tree;
  }

 private:
  // Adds the leaves in random order, a few at a time, each at its best place.
  // The tree is swept each time that it has doubled: mistakes are far cheaper
  // to mend while it is small.
  Topology InsertLeaves() {
    constexpr size_t kOldLeavesPerNew = 16;
    std::vector<int32_t> order = problem_.leaves();
    for (size_t left = order.size(); left > 1; --left) {
      std::swap(order[left - 1], order[random_.Below(left)]);
    }
    std::vector<float> scratch(problem_.width());
    Topology tree = {
        .parent = {0, 0},
        .size = {2, 1},
        .column = {order[0], order[1]},
        .length = {0, problem_.Row(order[0], scratch.data())[order[1]]}};
    constexpr size_t kLeastToSweep = 50;
    int halvings = std::bit_width(order.size() / kLeastToSweep) - 1;
    for (size_t done = 2; done < order.size(); done = tree.leaves()) {
      const auto columns =
          absl::MakeConstSpan(order).subspan(done, 1 + done / kOldLeavesPerNew);
      scanner_.PlaceNewLeaves(tree, objective_, columns, placements_);
      if (meter_.stopped()) break;
      draft_.Reset(tree);
      moves_.clear();
      for (size_t at = 0; at < columns.size(); ++at) {
        moves_.push_back({draft_.Add(0, 0, columns[at]), placements_[at]});
      }
      MakeMoves(tree, absl::MakeSpan(moves_), draft_);
      draft_.Build(0, tree);
      if (halvings > 0 && done >= order.size() >> halvings) {
        --halvings;
        Candidate part = {std::move(tree)};
        Visit(part);
        Sweep(part);
        tree = std::move(part.tree);
      }
    }
    return tree;
  }

  enum class Outcome { kImproved, kStuck, kKnown };

  // Moves the clades that would be better elsewhere, unless that leads to a
  // topology that the search has already been through.
  Outcome Sweep(Candidate& current) {
    // Moves can undo each other's gains, but the best alone is sure to help.
    for (auto moves = FindMoves(objective_, current);
         !moves.empty() && !meter_.stopped();
         moves = moves.first(moves.size() / 2)) {
      Rearrange(current.tree, moves, next_.tree);
      const bool is_new = Visit(next_);
      if (!(next_.sum_of_squares < current.sum_of_squares)) continue;
      if (!is_new) return Outcome::kKnown;
      std::swap(current, next_);
      return Outcome::kImproved;
    }
    return Outcome::kStuck;
  }

  // Sweeps for as long as that helps. Returns whether it ended somewhere new.
  bool Descend(Candidate& current) {
    constexpr int kMostSweeps = 100;
    const double enough = 1 - LeastSweepGain(current.tree.leaves());
    for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
      const double before = current.sum_of_squares;
      if (Sweep(current) == Outcome::kKnown) return false;
      if (current.sum_of_squares >= before * enough) break;
    }
    return true;
  }

  // Most searches have their best tree within a few rounds, and then only find
  // their way back to it. One that still gains goes on, and so does one that
  // finds other good trees, since a better may lie among them.
  void Improve(double most_rounds, Candidate& best) {
    constexpr double kPatience = 0.2;  // Of the most rounds, with no gain.
    constexpr double kRoundsPerFind = 4;
    constexpr double kGood = 1.01;
    constexpr double kBetter = 1 - 1e-6;
    const double patience = std::max(1.0, kPatience * most_rounds);
    Candidate current = best;
    double last_round = patience;
    for (int round = 1;
         round <= std::min(last_round, most_rounds) && !meter_.stopped();
         ++round) {
      rival_ = best.sum_of_squares;
      if (round % 2 == 0) {
        Probe(best);
      } else if (Ratchet(current, best) < rival_ * kGood) {
        last_round += kRoundsPerFind;
      }
      if (best.sum_of_squares < rival_ * kBetter) {
        last_round = std::max(last_round, round + patience);
      }
    }
  }

  // Makes the moves that would help if the leaves had other masses, and
  // descends from there. Returns the sum where it ends, if that is a new place.
  double Ratchet(Candidate& current, Candidate& best) {
    // Mild rounds are the cheaper, so there are more of them.
    const double vigour = random_.Fraction();
    Rearrange(current.tree, Shake(current, 1 + 4 * vigour * vigour),
              trial_.tree);
    if (!Visit(trial_)) return HUGE_VAL;
    const bool is_new = Descend(trial_);
    const double sum = trial_.sum_of_squares;
    if (sum < best.sum_of_squares) best = trial_;
    // Going on from a slightly worse tree leads out of a wide basin.
    if (sum < current.sum_of_squares * (1 + 1.0 / best.tree.leaves())) {
      std::swap(current, trial_);
    }
    return is_new ? sum : HUGE_VAL;
  }

  // A move that just fails with the lengths as they are may win once they are
  // refitted. A mild shake finds such moves, and each is tried alone.
  void Probe(Candidate& best) {
    constexpr size_t kMostTries = 16;
    Rearrange(best.tree, {}, next_.tree);
    std::swap(best.tree, next_.tree);
    const auto moves = Shake(best, 0.3 + random_.Fraction());
    for (const Move& move : moves.subspan(0, kMostTries)) {
      Rearrange(best.tree, {&move, 1}, next_.tree);
      if (Visit(next_) && next_.sum_of_squares < best.sum_of_squares) {
        std::swap(best, next_);
        Descend(best);
        return;
      }
    }
  }

  // The moves that would help if each mass were off by about `deviation` bits.
  absl::Span<const Move> Shake(const Candidate& from, double deviation) {
    shaken_ = objective_;
    for (const int32_t leaf : problem_.leaves()) {
      shaken_.masses[leaf] *= RandomFactor(deviation, random_);
    }
    return FindMoves(shaken_, from);
  }

  absl::Span<const Move> FindMoves(const Objective& objective,
                                   const Candidate& from) {
    scanner_.PlaceClades(from.tree, objective, placements_);
    if (meter_.stopped()) return {};
    const double rounding_error = 1e-9 * from.sum_of_squares + 1e-20;
    return chooser_.Choose(from.tree, placements_, rounding_error);
  }

  // Also hangs the result from a random leaf, since only a clade that does not
  // hold node 0 can move.
  void Rearrange(const Topology& tree, absl::Span<const Move> moves,
                 Topology& result) {
    int32_t top = 0;
    do {
      top = static_cast<int32_t>(random_.Below(tree.nodes()));
    } while (tree.IsFork(top));
    draft_.Reset(tree);
    moves_.assign(moves.begin(), moves.end());
    MakeMoves(tree, absl::MakeSpan(moves_), draft_);
    draft_.Build(top, result);
  }

  // Sets the sum of squares, and returns whether the topology is new. Only then
  // are its lengths fitted.
  bool Visit(Candidate& candidate) {
    const Precision rough = {
        .steps = 10,
        .tolerance =
            std::max(3e-6, LeastSweepGain(problem_.leaves().size()) / 8),
        .rival = rival_};
    const auto [visit, is_new] = visited_.try_emplace(Key(candidate.tree));
    if (is_new)
      visit->second = solver_.Solve(objective_, rough, candidate.tree);
    candidate.sum_of_squares = visit->second;
    return is_new;
  }

  // A hash of how the branches divide the leaves, wherever the top is.
  uint64_t Key(const Topology& tree) {
    sides_.resize(tree.nodes());
    for (int32_t node = 0; node < tree.nodes(); ++node) {
      sides_[node] = Mix(tree.column[node] - kFork);  // Zero for a fork.
    }
    for (int32_t node = tree.nodes() - 1; node > 0; --node) {
      sides_[tree.parent[node]] ^= sides_[node];
    }
    uint64_t key = 0;
    for (int32_t node = 1; node < tree.nodes(); ++node) {
      key += Mix(std::min(sides_[node], sides_[node] ^ sides_[0]));
    }
    return key;
  }

  const Problem& problem_;
  const Objective objective_;
  LengthSolver& solver_;
  WorkMeter& meter_;
  Scanner scanner_;
  Random random_;
  absl::flat_hash_map<uint64_t, double> visited_;
  double rival_ = HUGE_VAL;  // The best sum before this round.

  // Kept between steps only for their memory.
  MoveChooser chooser_;
  Draft draft_;
  Candidate next_;
  Candidate trial_;
  Objective shaken_;
  std::vector<Placement> placements_;
  std::vector<Move> moves_;
  std::vector<uint64_t> sides_;
};

}  // namespace

Topology SearchTopologies(const Problem& problem, const FitOptions& options,
                          LengthSolver& solver, WorkMeter& meter) {
  return Search(problem, options, solver, meter)
      .Run(MostRounds(problem.leaves().size(), options));
}

double SearchWork(size_t leaves, const FitOptions& options) {
  // In passes over the matrix: a sweep is four to place and two to refit.
  constexpr double kFirstDescent = 28;
  constexpr double kRound = 14;
  // A small tree seldom needs more.
  const double usual_rounds = 48 * options.effort;
  const double rounds = std::min(MostRounds(leaves, options), usual_rounds);
  return (kFirstDescent + kRound * std::floor(rounds)) * leaves * leaves;
}

}  // namespace docdyn::fit
