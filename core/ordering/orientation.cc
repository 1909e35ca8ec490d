#include "core/ordering/orientation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/status_macros.h"
#include "core/ordering/descent.h"
#include "core/ordering/doubt.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

// The texts speak against a root or dates when they give them less chance.
constexpr double kLeastCredibleDirection = 0.1;

// Texts that are lined up with no regard to their dates are believed about the
// first one if they correlate so well with the dates.
constexpr double kLeastAgreement = 0.5;

double Probability(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// One less than the number of different times that the dates tell apart.
size_t CountStepsInTime(absl::Span<const DateRank> ranks) {
  std::vector<bool> seen(ranks.size() + 1);
  for (const DateRank rank : ranks) seen[rank.first] = true;
  return std::ranges::count(seen, true) - 1;
}

class Orienter {
 public:
  Orienter(Arranger& arranger, const Dates& dates, const Weights& weights)
      : arranger_(arranger),
        dates_(dates),
        weights_(weights),
        ranks_(RankDates(dates)),
        dated_(CountDated(dates)),
        steps_in_time_(CountStepsInTime(ranks_)) {}

  absl::StatusOr<OrientedOrder> Run(std::optional<uint32_t> named_root,
                                    const ProgressFn& progress) && {
    const bool all_dated = dated_ == dates_.size();
    if (all_dated && steps_in_time_ + 1 == dated_) {
      for (const DateRank rank : ranks_) {
        order_.arrangement.places.push_back({1.0 * rank.first});
      }
    } else if (named_root) {
      RETURN_IF_ERROR(StartFrom(*named_root, true, progress));
    } else if (dated_ == 1 || (all_dated && steps_in_time_ > 0)) {
      RETURN_IF_ERROR(StartFromEarliest(progress));
    } else {
      RETURN_IF_ERROR(StartFromEndOfLine(progress));
    }
    if (order_.chances_of_first.empty()) Judge(named_root.has_value());
    return std::move(order_);
  }

 private:
  absl::Status StartFrom(uint32_t root, bool is_first,
                         const ProgressFn& progress) {
    ASSIGN_OR_RETURN(
        order_.arrangement,
        arranger_.Arrange({root, is_first, dates_}, weights_.order, progress));
    return absl::OkStatus();
  }

  // Of the texts that may be the earliest, from the one farthest from the
  // latest. Only among dated copies is that sure to come first.
  absl::Status StartFromEarliest(const ProgressFn& progress) {
    std::vector<uint32_t> dated;
    for (uint32_t text = 0; text < dates_.size(); ++text) {
      if (dates_[text]) dated.push_back(text);
    }
    const auto end_of = [&](uint32_t text) { return dates_[text]->end; };
    const absl::Time first_end = end_of(std::ranges::min(dated, {}, end_of));
    const uint32_t latest = std::ranges::max(
        dated, {}, [&](uint32_t text) { return ranks_[text].first; });
    // Among reports, the farthest may be a mere stray, so a vague date is too
    // little to go on.
    const bool copies =
        TypicalLikeness(arranger_.nearest()) > kMostLikenessOfReports;
    std::erase_if(dated, [&](uint32_t text) {
      return copies ? ranks_[text].first > 0 : end_of(text) > first_end;
    });
    ASSIGN_OR_RETURN(
        const uint32_t root,
        arranger_.FarthestFrom(latest, dated, PartOf(progress, 0, 0.2)));
    return StartFrom(root, copies && dated_ == dates_.size(),
                     PartOf(progress, 0.2, 1));
  }

  // Lines the texts up, lets the signs and the dates say which end is the
  // first, and orders them again with the text at that end as the root.
  absl::Status StartFromEndOfLine(const ProgressFn& progress) {
    ASSIGN_OR_RETURN(std::vector<Place> line,
                     arranger_.LineUp(PartOf(progress, 0, 0.5)));
    const ProgressFn rest = PartOf(progress, 0.5, 1);
    const auto log_odds = [&] {
      return ReadSigns(line) + weights_.direction.known_dates * steps_in_time_ *
                                   AgreementWithDates(line);
    };
    if (log_odds() < 0) {
      for (Place& place : line) place.mean = line.size() - 1 - place.mean;
    }
    const uint32_t first = InOrder(line).front();
    if (steps_in_time_ == 0) {
      order_.confidence = line.size() == 1 ? 1 : Probability(log_odds());
      order_.chances_of_first = ChancesOfBeingFirst(line, order_.confidence);
    } else if (ranks_[first].first > 0 ||
               AgreementWithDates(line) < kLeastAgreement) {
      return StartFromEarliest(rest);
    }
    RETURN_IF_ERROR(StartFrom(first, true, rest));
    // That root is only a guess.
    for (size_t text = 0; text < line.size(); ++text) {
      double& spread = order_.arrangement.places[text].spread;
      if (text == first || steps_in_time_ == 0) {
        spread = std::max(spread, line[text].spread);
      }
    }
    return absl::OkStatus();
  }

  // Spearman's correlation, over the dated texts.
  double AgreementWithDates(absl::Span<const Place> places) const {
    std::vector<double> by_date;
    std::vector<double> by_place;
    for (size_t text = 0; text < places.size(); ++text) {
      if (!dates_[text]) continue;
      by_date.push_back(ranks_[text].first + ranks_[text].last);
      by_place.push_back(places[text].mean);
    }
    const std::vector<float> a = StandardRanks(by_date);
    const std::vector<float> b = StandardRanks(by_place);
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) /
           std::max<size_t>(1, dated_);
  }

  // Returns the log odds that they give.
  double ReadSigns(absl::Span<const Place> places) {
    order_.signs = arranger_.SignsAlong(places);
    return LogOddsOfForwards(order_.signs, weights_.direction);
  }

  // For an order that a root or dates have turned the way that it runs.
  void Judge(bool root_is_named) {
    const double by_texts = ReadSigns(order_.arrangement.places);
    order_.texts_run_backwards =
        Probability(by_texts) < kLeastCredibleDirection;
    const DirectionWeights& weights = weights_.direction;
    const bool settled = dated_ == dates_.size();
    order_.confidence =
        settled
            ? 1
            : Probability(by_texts + (root_is_named ? weights.named_root : 0) +
                          weights.known_dates * steps_in_time_);
  }

  Arranger& arranger_;
  const Dates& dates_;
  const Weights& weights_;
  std::vector<DateRank> ranks_;
  size_t dated_;
  size_t steps_in_time_;
  OrientedOrder order_;
};

}  // namespace

absl::StatusOr<OrientedOrder> FindOrientedOrder(
    Arranger& arranger, std::optional<uint32_t> named_root, const Dates& dates,
    const Weights& weights, const ProgressFn& progress) {
  return Orienter(arranger, dates, weights).Run(named_root, progress);
}

}  // namespace docdyn
