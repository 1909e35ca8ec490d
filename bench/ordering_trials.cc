// Orders dated corpora again and again with other weights, for
// fit_ordering.py. It reads each text once, which `docdyn run` cannot.
//
// Standard input has the number of clusters, and for each its number of texts
// and then each text as a line. Any number of trials follow. A trial is the
// values of Weights, and for each cluster whether its first text is the named
// root and each text's date or "-". Each trial prints a line for each cluster,
// and after it one for each of its texts.

#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/document/timestamp.h"
#include "core/ordering/chronology.h"
#include "core/text/tokenizer.h"

namespace docdyn {
namespace {

// The members of a struct of doubles.
template <typename Struct>
using Values = std::array<double, sizeof(Struct) / sizeof(double)>;

TokenizedTexts ReadTexts() {
  size_t count = 0;
  std::cin >> count;
  std::cin.ignore();
  std::vector<std::string> texts(count);
  for (std::string& text : texts) std::getline(std::cin, text);
  return Tokenize(std::vector<absl::string_view>(texts.begin(), texts.end()),
                  Tokenizer::kWords);
}

double Seconds(absl::Time time) {
  return absl::ToDoubleSeconds(time - absl::UnixEpoch());
}

void Print(const Placement& placement) {
  std::string times = "nan nan";
  if (const std::optional<TimeEstimate>& estimate = placement.estimate) {
    const auto& [time, earliest, latest] = *estimate;
    times = absl::StrFormat(
        "%f %f", Seconds(earliest ? earliest->begin() : absl::InfinitePast()),
        Seconds(latest ? latest->end() : absl::InfiniteFuture()));
  }
  absl::PrintF("%d %d %d %s %f\n", placement.position, placement.position_low,
               placement.position_high, times, placement.chance_of_first);
}

class TrialCluster {
 public:
  void Try(const Weights& weights) {
    const std::vector<uint32_t>& given_at = tokens_.source_index;
    std::vector<uint32_t> canonical(given_at.size());
    for (uint32_t i = 0; i < given_at.size(); ++i) canonical[given_at[i]] = i;

    bool root_is_named = false;
    std::cin >> root_is_named;
    std::vector<std::optional<Timestamp>> times(canonical.size());
    for (const uint32_t text : canonical) {
      std::string date;
      std::cin >> date;
      if (date != "-") times[text] = ParseTimestamp(date).value();
    }
    chronology_.set_weights(weights);
    const Timeline timeline =
        chronology_
            .FindTimeline(
                root_is_named ? std::optional(canonical[0]) : std::nullopt,
                times, IgnoreProgress)
            .value();
    absl::PrintF(
        "%f %s\n", timeline.direction_confidence,
        absl::StrJoin(std::bit_cast<Values<DirectionSigns>>(timeline.signs),
                      " "));
    for (const uint32_t text : canonical) Print(timeline.placements[text]);
    std::fflush(stdout);
  }

 private:
  TokenizedTexts tokens_ = ReadTexts();
  Chronology chronology_{tokens_.corpus, tokens_.words};
};

void RunTrials() {
  size_t count = 0;
  std::cin >> count;
  std::vector<TrialCluster> clusters(count);
  while (true) {
    Values<Weights> values;
    for (double& value : values) std::cin >> value;
    if (!std::cin) return;
    for (TrialCluster& cluster : clusters)
      cluster.Try(std::bit_cast<Weights>(values));
  }
}

}  // namespace
}  // namespace docdyn

int main() {
  std::cin.tie(nullptr);
  std::ios::sync_with_stdio(false);
  docdyn::RunTrials();
}
