#include "core/lineage/links.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/status_macros.h"
#include "core/lineage/batches.h"
#include "core/lineage/sources.h"
#include "core/lineage/subjects.h"

namespace docdyn::lineage {
namespace {

// Further back than this, one source is as remote as another.
constexpr uint32_t kFarBack = 100;

template <size_t kSize>
double LogOdds(const std::array<double, kSize>& weights,
               const std::array<double, kSize>& features) {
  return std::inner_product(weights.begin(), weights.end(), features.begin(),
                            0.0);
}

double Probability(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Near 1 if the texts form one chain, each owing most to the one before it.
double ChainStrength(absl::Span<const Origins> origins) {
  double links = 2;
  double in_chain = 1;
  for (size_t text = 2; text < origins.size(); ++text) {
    if (origins[text].sources.empty()) continue;
    const Source best =
        std::ranges::max(origins[text].sources, {}, [](const Source& source) {
          return std::pair(source.credit, source.text);
        });
    links += 1;
    in_chain += best.text + 1 == text;
  }
  return (in_chain / links) * (in_chain / links);
}

class LinkJudge {
 public:
  LinkJudge(absl::Span<const TokenSpan> texts, size_t vocabulary_size,
            absl::Span<const Origins> origins, DatedApartFn dated_apart,
            const LinkModel& model)
      : texts_(texts),
        origins_(origins),
        dated_apart_(dated_apart),
        model_(model),
        subjects_(texts, vocabulary_size),
        chain_strength_(ChainStrength(origins)) {}

  // The text has a source. Fills `evidence`; `marks` is working memory.
  std::optional<Link> Judge(uint32_t text, LinkEvidence& evidence,
                            std::vector<char>& marks) const {
    const std::vector<Source>& sources = origins_[text].sources;
    const uint32_t most_shared =
        std::ranges::max(sources, {}, &Source::shared).shared;
    evidence.sources.clear();
    const Source* chosen = sources.data();
    double best = -HUGE_VAL;
    for (const Source& source : sources) {
      evidence.sources.emplace_back(source.text,
                                    Choice(text, source, most_shared));
      const double score =
          LogOdds(model_.choice, evidence.sources.back().second);
      // Of equally good sources, the latest is the likeliest.
      if (std::pair(score, source.text) > std::pair(best, chosen->text)) {
        best = score;
        chosen = &source;
      }
    }
    double odds = 0;
    for (const auto& [source, features] : evidence.sources) {
      odds += std::exp(LogOdds(model_.choice, features) - best);
    }
    evidence.chosen = chosen->text;
    evidence.kinship = Kinship(text, *chosen, marks);
    evidence.descent = Descent(text, *chosen, 1 / odds);

    const double akin = Probability(LogOdds(model_.kinship, evidence.kinship));
    if (akin < 0.5) return std::nullopt;
    const double descends =
        Probability(LogOdds(model_.descent, evidence.descent));
    return Link{chosen->text, static_cast<float>(akin * descends),
                static_cast<float>(Overlap(text, *chosen))};
  }

 private:
  double Overlap(uint32_t text, const Source& source) const {
    return static_cast<double>(source.shared) /
           std::min(origins_[text].phrases, origins_[source.text].phrases);
  }

  ChoiceFeatures Choice(uint32_t text, const Source& source,
                        uint32_t most_shared) const {
    const Origins& earlier = origins_[source.text];
    const double added = origins_[text].phrases - source.shared;
    const double dropped = earlier.phrases - source.shared;
    // What another source would explain, and this one leaves to chance.
    const double missed = most_shared - source.shared;
    const bool just_before =
        source.text + 1 == text && dated_apart_(source.text, text);
    return {
        std::log1p(source.credit),
        std::log1p(dropped),
        std::log1p(added + dropped),
        missed / (missed + source.inherited + 3),
        // The source's own changes that the text does not have.
        std::log1p(static_cast<double>(earlier.introduced) -
                   std::min(source.inherited, earlier.introduced)),
        just_before ? chain_strength_ : 0,
    };
  }

  // Near 1 if every other source would do as well, as texts on a template do.
  double Interchangeability(uint32_t text, const Source& source) const {
    const std::vector<Source>& sources = origins_[text].sources;
    if (sources.size() == 1) return 0;
    const double lead =
        source.shared - std::ranges::min(sources, {}, &Source::shared).shared;
    const double replaced =
        std::min(origins_[text].phrases, origins_[source.text].phrases) -
        source.shared;
    return std::exp(-10 * lead / (replaced + 3));
  }

  KinshipFeatures Kinship(uint32_t text, const Source& source,
                          std::vector<char>& marks) const {
    const SubjectOverlap subject =
        subjects_.Compare(texts_[text], texts_[source.text], marks);
    return {
        1,
        Overlap(text, source),
        subject.rare_words,
        subject.key_words,
        std::log(0.01 + source.credit / origins_[text].phrases),
        std::log(std::min(text - source.text, kFarBack)),
        Interchangeability(text, source),
    };
  }

  // `share` is the source's probability among the text's sources.
  DescentFeatures Descent(uint32_t text, const Source& source,
                          double share) const {
    const Origins& own = origins_[text];
    const bool dated = dated_apart_(source.text, text);
    const double added = own.phrases - source.shared;
    return {
        1,
        std::log(share),
        dated ? 1.0 : 0,
        dated ? share : 0,
        // Long texts are put in the right order more often.
        dated ? 0 : std::log(source.shared),
        source.text == 0 ? 1.0 : 0,
        // A descendant has the source's own changes. Where the true source is
        // lost, the best that is left is often a sibling, whose it has not.
        std::log1p(source.inherited),
        std::log((source.inherited + 1.0) /
                 (origins_[source.text].introduced + 2.0)),
        // The part of what it adds that other earlier texts already had.
        (added - own.introduced) / (added + 3),
    };
  }

  absl::Span<const TokenSpan> texts_;
  absl::Span<const Origins> origins_;
  DatedApartFn dated_apart_;
  const LinkModel& model_;
  Subjects subjects_;
  double chain_strength_;
};

}  // namespace

absl::StatusOr<std::vector<std::optional<Link>>> LinkTexts(
    absl::Span<const TokenSpan> texts, size_t vocabulary_size,
    DatedApartFn dated_apart, const LinkModel& model,
    const ProgressFn& progress, std::vector<LinkEvidence>* evidence) {
  ASSIGN_OR_RETURN(const std::vector<Origins> origins,
                   FindSources(texts, PartOf(progress, 0, 0.85)));
  const LinkJudge judge(texts, vocabulary_size, origins, dated_apart, model);
  std::vector<std::optional<Link>> links(texts.size());
  if (evidence != nullptr) evidence->assign(texts.size(), {});
  RETURN_IF_ERROR(ForEachBatch(
      texts, vocabulary_size, PartOf(progress, 0.85, 1),
      [&](size_t begin, size_t end) {
        LinkEvidence unwanted;
        std::vector<char> marks;
        for (size_t text = begin; text < end; ++text) {
          if (origins[text].sources.empty()) continue;
          links[text] = judge.Judge(
              text, evidence != nullptr ? (*evidence)[text] : unwanted, marks);
        }
      }));
  return links;
}

}  // namespace docdyn::lineage
