#include "core/lineage/parents.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/status_macros.h"
#include "core/distance/pair_distance.h"
#include "core/lineage/batches.h"
#include "core/lineage/links.h"

namespace docdyn {
namespace {

using lineage::Link;
using lineage::LinkEvidence;

// An excerpt is at most this long beside its source, and has this overlap.
constexpr double kLongestExcerpt = 2.0 / 3;
constexpr double kExcerptOverlap = 0.75;
constexpr double kRevisionOverlap = 0.5;

bool HaveSameWords(TokenSpan text, TokenSpan other) {
  // A sum of hashes does not depend on the order.
  const auto digest = [](TokenSpan words) {
    uint64_t sum = 0;
    for (const uint64_t word : words) {
      const uint64_t bits = (word + 1) * 0x9E3779B97F4A7C15;
      sum += (bits ^ (bits >> 32)) * bits;
    }
    return sum;
  };
  return text.size() == other.size() && digest(text) == digest(other);
}

Relation Classify(TokenSpan text, TokenSpan source, double overlap) {
  if (overlap < kRevisionOverlap) return Relation::kRewrite;
  if (HaveSameWords(text, source)) return Relation::kCopy;
  return overlap >= kExcerptOverlap &&
                 text.size() <= kLongestExcerpt * source.size()
             ? Relation::kExcerpt
             : Relation::kRevision;
}

// Further digits would mean nothing, and no link is certain.
double RoundConfidence(double confidence) {
  return std::clamp(std::round(confidence * 100), 1.0, 99.0) / 100;
}

// Equal texts are one version. Versions are linked, and copies then follow.
class Family {
 public:
  Family(const TokenCorpus& texts, absl::Span<const Appearance> appearances)
      : texts_(texts),
        appearances_(appearances),
        timeline_(texts.size()),
        version_of_(texts.size()) {
    std::vector<uint32_t> run_start(texts.size());
    for (uint32_t text = 0; text < texts.size(); ++text) {
      timeline_[appearances[text].position - 1] = text;
      const bool again = text > 0 && texts[text] == texts[text - 1];
      run_start[text] = again ? run_start[text - 1] : text;
    }
    std::erase_if(timeline_,
                  [&](uint32_t text) { return texts[text].empty(); });
    std::vector<std::optional<uint32_t>> version_of_run(texts.size());
    for (const uint32_t text : timeline_) {
      std::optional<uint32_t>& version = version_of_run[run_start[text]];
      if (!version) {
        version = versions_.size();
        versions_.push_back(texts[text]);
        first_copies_.push_back(text);
      }
      version_of_[text] = *version;
    }
  }

  // Each version's parent, whose index is a version's too.
  absl::StatusOr<std::vector<std::optional<Parent>>> LinkVersions(
      const lineage::LinkModel& model, const ProgressFn& progress,
      std::vector<LinkEvidence>* evidence) const {
    const size_t vocabulary_size = texts_.vocabulary_size();
    const auto dated_apart = [&](uint32_t earlier, uint32_t later) {
      return DatedApart(first_copies_[earlier], first_copies_[later]);
    };
    ASSIGN_OR_RETURN(
        const std::vector<std::optional<Link>> links,
        lineage::LinkTexts(versions_, vocabulary_size, dated_apart, model,
                           PartOf(progress, 0, 0.85), evidence));
    if (evidence != nullptr) *evidence = ByText(std::move(*evidence));

    std::vector<std::optional<Parent>> parents(versions_.size());
    RETURN_IF_ERROR(lineage::ForEachBatch(
        versions_, vocabulary_size, PartOf(progress, 0.85, 1),
        [&](size_t begin, size_t end) {
          PairDistance distance(vocabulary_size);
          for (size_t version = begin; version < end; ++version) {
            const std::optional<Link>& link = links[version];
            if (!link) continue;
            const TokenSpan text = versions_[version];
            const TokenSpan source = versions_[link->source];
            parents[version] = {link->source, distance(text, source),
                                Classify(text, source, link->overlap),
                                RoundConfidence(link->confidence)};
          }
        }));
    return parents;
  }

  // Each text's parent, given those of the versions.
  std::vector<std::optional<Parent>> LinkCopies(
      absl::Span<const std::optional<Parent>> version_parents,
      double copy_confidence) const {
    std::vector<std::optional<Parent>> parents(texts_.size());
    // A version that has just come again, as by a revert, is revised from
    // there.
    std::optional<uint32_t> restored;
    for (const uint32_t text : timeline_) {
      const uint32_t version = version_of_[text];
      const uint32_t first = first_copies_[version];
      std::optional<Parent>& parent = parents[text];
      if (text == first) {
        parent = version_parents[version];
        if (parent) {
          const bool follows = restored &&
                               version_of_[*restored] == parent->index &&
                               DatedApart(*restored, text);
          parent->index = follows ? *restored : first_copies_[parent->index];
        }
        restored.reset();
      } else if (IsOriginalOf(first, text)) {
        parent = {first, 0, Relation::kCopy, RoundConfidence(copy_confidence)};
        if (DatedApart(first, text)) restored = text;
      } else {
        parent = parents[first];
      }
    }
    return parents;
  }

 private:
  bool DatedApart(uint32_t earlier, uint32_t later) const {
    const std::optional<Timestamp>& one = appearances_[earlier].time;
    const std::optional<Timestamp>& other = appearances_[later].time;
    return one && other && one->end() <= other->begin();
  }

  // Whether more than its id puts `first` before an equal `text`.
  bool IsOriginalOf(uint32_t first, uint32_t text) const {
    return appearances_[first].root || DatedApart(first, text) ||
           (appearances_[first].time && !appearances_[text].time);
  }

  std::vector<LinkEvidence> ByText(std::vector<LinkEvidence> by_version) const {
    std::vector<LinkEvidence> by_text(texts_.size());
    for (size_t version = 0; version < by_version.size(); ++version) {
      LinkEvidence& evidence = by_text[first_copies_[version]];
      evidence = std::move(by_version[version]);
      evidence.chosen = first_copies_[evidence.chosen];
      for (auto& [source, features] : evidence.sources) {
        source = first_copies_[source];
      }
    }
    return by_text;
  }

  const TokenCorpus& texts_;
  absl::Span<const Appearance> appearances_;
  std::vector<uint32_t> timeline_;  // The texts that have words.
  std::vector<uint32_t> version_of_;
  // From early to late.
  std::vector<TokenSpan> versions_;
  std::vector<uint32_t> first_copies_;
};

}  // namespace

absl::string_view RelationName(Relation relation) {
  constexpr std::array kNames = {"copy", "revision", "excerpt", "rewrite"};
  return kNames[static_cast<size_t>(relation)];
}

absl::StatusOr<std::vector<std::optional<Parent>>> FindParents(
    const TokenCorpus& texts, absl::Span<const Appearance> appearances,
    const ProgressFn& progress, const lineage::LinkModel& model,
    std::vector<LinkEvidence>* evidence) {
  const Family family(texts, appearances);
  ASSIGN_OR_RETURN(const auto version_parents,
                   family.LinkVersions(model, progress, evidence));
  return family.LinkCopies(version_parents, model.copy_confidence);
}

uint64_t EstimateParentsBytes(size_t texts, size_t words) {
  // The index is largest if every phrase occurs twice.
  return 500 * uint64_t{texts} + 36 * uint64_t{words};
}

double EstimateParentsSeconds(size_t texts, size_t words) {
  return 4e-6 * texts + 7e-8 * words;
}

}  // namespace docdyn
