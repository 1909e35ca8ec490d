#include "core/trace/versions.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"

namespace docdyn::tracing {
namespace {

// Shares of word pairs: of the shorter of two versions, of two wordings of one
// sentence, and of a sentence that is part of another.
constexpr double kLeastOverlap = 0.35;
constexpr double kLeastDice = 0.4;
constexpr double kLeastPart = 0.55;

// The share of the shorter document's word pairs that the other also has.
double Overlap(const ClusterText& text, const Wordings& wordings, uint32_t one,
               uint32_t other, ScratchMap& seen) {
  seen.Clear();
  size_t sizes[2] = {};
  size_t shared = 0;
  for (const uint32_t side : {0, 1}) {
    for (const auto& occurrence : text.documents[side == 0 ? one : other]) {
      for (const uint32_t pair :
           wordings.Pairs(wordings.OfSentence(occurrence.sentence))) {
        if (seen.Has(pair) && seen[pair] == side) continue;
        ++sizes[side];
        shared += seen.Has(pair);
        seen.Set(pair, side);
      }
    }
  }
  return 1.0 * shared / std::max<size_t>(1, std::min(sizes[0], sizes[1]));
}

// The runs of up to three words in some sentences, read as one text.
class WordRuns {
 public:
  WordRuns(const ClusterText& text, absl::Span<const uint32_t> sentences)
      : text_(text) {
    Run run = kNoRun;
    for (const uint32_t sentence : sentences) {
      for (const Term& term : text.TermsOf(sentence)) {
        run = {run[1], run[2], term.word};
        runs_.insert(run);
      }
    }
  }

  // Whether they have `sentence` word for word, wherever theirs begin and end.
  bool Contain(uint32_t sentence) {
    const absl::Span<const Term> terms = text_.TermsOf(sentence);
    if (terms.size() < 3) AddShortRuns();
    Run run = kNoRun;
    for (size_t i = 0; i < terms.size(); ++i) {
      run = {run[1], run[2], terms[i].word};
      if ((i >= 2 || i + 1 == terms.size()) && !runs_.contains(run))
        return false;
    }
    return true;
  }

 private:
  using Run = std::array<uint32_t, 3>;
  static constexpr uint32_t kNoWord = UINT32_MAX;
  static constexpr Run kNoRun = {kNoWord, kNoWord, kNoWord};

  void AddShortRuns() {
    if (std::exchange(has_short_runs_, true)) return;
    for (const Run& run : std::vector(runs_.begin(), runs_.end())) {
      runs_.insert({{kNoWord, run[1], run[2]}, {kNoWord, kNoWord, run[2]}});
    }
  }

  const ClusterText& text_;
  absl::flat_hash_set<Run> runs_;
  bool has_short_runs_ = false;
};

// A lost and a gained sentence that have something in common.
struct Link {
  uint32_t lost = 0;
  uint32_t gained = 0;
  uint32_t shared = 0;
  float dice = 0;
};

// The closest first. Each side looks for the other, so that a short sentence is
// found in the long one that it was joined to or split from.
std::vector<Link> FindLinks(const Wordings& wordings,
                            absl::Span<const uint32_t> lost,
                            absl::Span<const uint32_t> gained,
                            WordingIndex& index) {
  std::vector<Link> links;
  for (const bool from_lost : {false, true}) {
    const absl::Span<const uint32_t> seekers = from_lost ? lost : gained;
    const absl::Span<const uint32_t> sought = from_lost ? gained : lost;
    absl::flat_hash_map<uint32_t, uint32_t> places;
    index.Clear();
    for (uint32_t i = 0; i < sought.size(); ++i) {
      index.Add(wordings.OfSentence(sought[i]));
      places[wordings.OfSentence(sought[i])] = i;
    }
    for (uint32_t i = 0; i < seekers.size(); ++i) {
      for (const auto& match : index.Find(wordings.OfSentence(seekers[i]))) {
        const uint32_t j = places.at(match.wording);
        links.push_back(
            {from_lost ? i : j, from_lost ? j : i, match.shared, match.dice});
      }
    }
  }
  std::ranges::sort(links, {}, [](const Link& link) {
    return std::tuple(-link.dice, link.gained, link.lost);
  });
  return links;
}

}  // namespace

absl::StatusOr<std::vector<std::optional<uint32_t>>> FindPreviousVersions(
    absl::Span<const TracedDocument> timeline, const ClusterText& text,
    const Wordings& wordings, const ProgressFn& progress) {
  struct Source {
    std::optional<uint32_t> latest;
    int balance =
        0;  // Not negative if three in five of its texts are revisions.
  };
  absl::flat_hash_map<absl::string_view, Source> sources;
  ScratchMap seen(wordings.pair_count());
  const auto are_close = [&](uint32_t one, uint32_t other) {
    return Overlap(text, wordings, one, other, seen) >= kLeastOverlap;
  };
  std::vector<std::optional<uint32_t>> previous(timeline.size());
  std::vector<bool> close(timeline.size());
  for (uint32_t i = 0; i < timeline.size(); ++i) {
    RETURN_IF_ERROR(progress(1.0 * i / timeline.size()));
    Source& source = sources[timeline[i].source];
    previous[i] = std::exchange(source.latest, i);
    if (!previous[i]) continue;
    close[i] = are_close(*previous[i], i);
    source.balance += close[i] ? 2 : -3;
  }
  for (uint32_t i = 0; i < timeline.size(); ++i) {
    const absl::string_view source = timeline[i].source;
    const std::optional<uint32_t> parent = timeline[i].parent;
    if (close[i] || sources[source].balance >= 0) continue;
    const bool revises_parent =
        parent && timeline[*parent].source == source && are_close(*parent, i);
    previous[i] = revises_parent ? parent : std::nullopt;
  }
  return previous;
}

Revision AlignRevision(const ClusterText& text, const Wordings& wordings,
                       absl::Span<const uint32_t> lost,
                       absl::Span<const uint32_t> gained, WordingIndex& index) {
  Revision revision = {std::vector<Revision::Gain>(gained.size()),
                       std::vector<bool>(lost.size(), true)};
  if (lost.empty() || gained.empty()) return revision;
  const auto size_of = [&](uint32_t sentence) {
    return wordings.Pairs(wordings.OfSentence(sentence)).size();
  };
  // How many of each sentence's pairs its links so far account for.
  std::vector<uint32_t> lost_used(lost.size());
  std::vector<uint32_t> gained_used(gained.size());
  for (const Link& link : FindLinks(wordings, lost, gained, index)) {
    const size_t lost_size = size_of(lost[link.lost]);
    const size_t gained_size = size_of(gained[link.gained]);
    uint32_t& of_lost = lost_used[link.lost];
    uint32_t& of_gained = gained_used[link.gained];
    // A second link is a split or a join, so it must use other words.
    const bool has_room = of_lost + link.shared <= 1.2 * lost_size &&
                          of_gained + link.shared <= 1.2 * gained_size;
    const bool is_part =
        link.shared >= 4 &&
        link.shared >= kLeastPart * std::min(lost_size, gained_size);
    const bool is_rewording =
        link.dice >= kLeastDice && of_lost == 0 && of_gained == 0;
    if (!has_room || (of_lost > 0 && of_gained > 0) ||
        !(is_part || is_rewording)) {
      continue;
    }
    if (of_gained == 0) revision.gains[link.gained].origin = link.lost;
    revision.removed[link.lost] = false;
    of_lost += link.shared;
    of_gained += link.shared;
  }

  WordRuns old_runs(text, lost);
  WordRuns new_runs(text, gained);
  std::vector<bool> kept(lost.size());
  for (size_t i = 0; i < lost.size(); ++i) {
    kept[i] = new_runs.Contain(lost[i]);
    if (kept[i]) revision.removed[i] = false;
  }
  std::optional<uint32_t> last_origin;
  for (size_t i = 0; i < gained.size(); ++i) {
    Revision::Gain& gain = revision.gains[i];
    // A scrap too short to link, such as a line's last word, follows the rest.
    const uint32_t origin = gain.origin.value_or(last_origin.value_or(0));
    if (kept[origin] && old_runs.Contain(gained[i])) gain = {origin, true};
    if (gain.origin) last_origin = gain.origin;
  }
  return revision;
}

}  // namespace docdyn::tracing
