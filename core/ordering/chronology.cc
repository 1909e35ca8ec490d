#include "core/ordering/chronology.h"

#include <algorithm>

#include "core/base/status_macros.h"
#include "core/ordering/pairwise_sequencer.h"

namespace docdyn {
namespace {

// The share of the first call's progress that goes to comparing the texts.
constexpr double kPreparationShare = 0.7;

}  // namespace

Chronology::Chronology(const TokenCorpus& texts,
                       absl::Span<const std::string> words)
    : words_(words) {
  for (size_t text = 0; text < texts.size(); ++text) {
    if (text == 0 || texts[text] != texts[text - 1]) {
      versions_.push_back(texts[text]);
    }
    version_of_.push_back(versions_.size() - 1);
  }
}

absl::Status Chronology::PrepareArranger(const ProgressFn& progress) {
  if (arranger_) return absl::OkStatus();
  ASSIGN_OR_RETURN(arranger_, Arranger::Create(versions_, words_, progress));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<double>> Chronology::WalkScores(
    size_t root, const ProgressFn& progress) {
  RETURN_IF_ERROR(PrepareArranger(PartOf(progress, 0, kPreparationShare)));
  ASSIGN_OR_RETURN(const Arrangement arrangement,
                   arranger_->Arrange(
                       {version_of_[root], true, Dates(versions_.size())},
                       weights_.order, PartOf(progress, kPreparationShare, 1)));
  std::vector<double> scores;
  scores.reserve(version_of_.size());
  for (const uint32_t version : version_of_) {
    scores.push_back(arrangement.places[version].mean);
  }
  return scores;
}

absl::StatusOr<Timeline> Chronology::FindTimeline(
    std::optional<uint32_t> named_root,
    absl::Span<const std::optional<Timestamp>> times,
    const ProgressFn& progress) {
  RETURN_IF_ERROR(PrepareArranger(PartOf(progress, 0, kPreparationShare)));
  return BuildTimeline(*arranger_, version_of_, named_root, times, weights_,
                       PartOf(progress, kPreparationShare, 1));
}

uint64_t EstimateChronologyBytes(size_t texts, size_t words) {
  const uint64_t pairwise = std::min(texts, kMostPairwiseTexts);
  return 1000 * uint64_t{texts} + 40 * uint64_t{words} +
         32 * pairwise * pairwise;
}

double EstimateChronologySeconds(size_t texts, size_t words) {
  if (texts <= kMostPairwiseTexts) {
    return 6e-5 * texts + (2e-8 + 2e-10 * texts) * words;
  }
  return 2e-7 * words + 1e-5 * texts;
}

}  // namespace docdyn
