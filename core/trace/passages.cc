#include "core/trace/passages.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/trace/versions.h"
#include "core/trace/word_pairs.h"

namespace docdyn::tracing {
namespace {

class PassageFollower {
 public:
  PassageFollower(absl::Span<const TracedDocument> timeline,
                  const ClusterText& text, const Wordings& wordings,
                  Trace& trace)
      : timeline_(timeline),
        text_(text),
        wordings_(wordings),
        trace_(trace),
        identities_(wordings.size()),
        earlier_(wordings),
        scratch_(wordings),
        in_old_(wordings.size()),
        in_new_(wordings.size()),
        in_parent_(wordings.size()),
        present_(wordings.size()) {}

  // Documents come in order.
  void Follow(uint32_t document, std::optional<uint32_t> previous) {
    document_ = document;
    histories_.push_back(previous ? histories_[*previous] : document);
    first_spans_.push_back(trace_.spans.size());
    const std::vector<uint32_t> gained = Compare(previous);
    const std::vector<uint32_t> lost = Lost(previous);
    const Revision revision =
        AlignRevision(text_, wordings_, lost, gained, scratch_);
    for (size_t i = 0; i < gained.size(); ++i) {
      const Revision::Gain& gain = revision.gains[i];
      gain.origin ? Reword(gained[i], lost[*gain.origin], gain.same_words)
                  : Introduce(gained[i]);
    }
    for (size_t i = 0; i < lost.size(); ++i) {
      const uint32_t passage = IdentityOf(lost[i])->passage;
      dropped_.emplace(histories_.back(), passage);
      if (revision.removed[i]) {
        Record(PassageChange::kRemoved, passage, lost[i], previous);
      }
    }
    for (const uint32_t sentence : gained) earlier_.Add(WordingOf(sentence));
    for (const auto [sentence, offset] : text_.documents[document]) {
      const Identity& identity = *IdentityOf(sentence);
      const uint32_t size = text_.sentences[sentence].text.size();
      trace_.spans.push_back({document, identity.passage, offset, offset + size,
                              identity.worded_in});
      // This document may in truth be older than the one that is credited.
      if (identity.worded_in != document &&
          document - identity.worded_in <= timeline_[document].may_precede &&
          identity.event) {
        trace_.events[*identity.event].guessed = true;
      }
    }
  }

 private:
  // What a wording stood for when it was last seen.
  struct Identity {
    uint32_t passage = 0;
    uint32_t worded_in = 0;
    std::optional<size_t> event;  // That which brought the wording in.
  };

  uint32_t WordingOf(uint32_t sentence) const {
    return wordings_.OfSentence(sentence);
  }
  std::optional<Identity>& IdentityOf(uint32_t sentence) {
    return identities_[WordingOf(sentence)];
  }

  // Notes what this document, its last version and its parent hold. Returns the
  // sentences that the last version lacks.
  std::vector<uint32_t> Compare(std::optional<uint32_t> previous) {
    for (ScratchMap* map : {&in_old_, &in_new_, &in_parent_, &present_}) {
      map->Clear();
    }
    if (previous) {
      const PassageSpan* span = trace_.spans.data() + first_spans_[*previous];
      for (const auto [sentence, offset] : text_.documents[*previous]) {
        in_old_.Set(WordingOf(sentence));
        // Another source may since have used the wording for something else.
        IdentityOf(sentence)->passage = span->passage;
        present_.Set(span++->passage);
      }
    }
    if (const std::optional<uint32_t> parent = timeline_[document_].parent) {
      for (const auto [sentence, offset] : text_.documents[*parent]) {
        in_parent_.Set(WordingOf(sentence));
      }
    }
    std::vector<uint32_t> gained;
    for (const auto [sentence, offset] : text_.documents[document_]) {
      const uint32_t wording = WordingOf(sentence);
      if (!in_new_.Has(wording) && !in_old_.Has(wording))
        gained.push_back(sentence);
      in_new_.Set(wording);
    }
    return gained;
  }

  std::vector<uint32_t> Lost(std::optional<uint32_t> previous) {
    std::vector<uint32_t> lost;
    if (!previous) return lost;
    for (const auto [sentence, offset] : text_.documents[*previous]) {
      if (in_new_.Has(WordingOf(sentence))) continue;
      in_new_.Set(WordingOf(sentence));  // So that it is listed once.
      lost.push_back(sentence);
    }
    return lost;
  }

  // Where a wording that is not new was probably taken from.
  uint32_t SupplierOf(uint32_t wording) const {
    return in_parent_.Has(wording) ? *timeline_[document_].parent
                                   : identities_[wording]->worded_in;
  }

  void Reword(uint32_t sentence, uint32_t origin, bool same_words) {
    std::optional<Identity>& identity = IdentityOf(sentence);
    if (same_words) {
      identity = IdentityOf(origin);
      return;
    }
    std::optional<uint32_t> from;
    if (identity) from = SupplierOf(WordingOf(sentence));
    Assign(sentence, IdentityOf(origin)->passage, PassageChange::kReworded,
           from);
  }

  // For a sentence that came of nothing in the version before.
  void Introduce(uint32_t sentence) {
    if (const std::optional<uint32_t> model = FindModel(sentence)) {
      const uint32_t passage = identities_[*model]->passage;
      const bool returns =
          dropped_.contains(std::pair(histories_.back(), passage));
      // A sentence like one that is still here is another passage.
      if (!present_.Has(passage) || *model == WordingOf(sentence)) {
        return Assign(
            sentence, passage,
            returns ? PassageChange::kRestored : PassageChange::kCopied,
            SupplierOf(*model));
      }
    }
    Assign(sentence, passage_count_++, PassageChange::kAdded, std::nullopt);
  }

  // The same wording in an earlier document, or a close one. That must be
  // closer than within a revision, since there are far more to choose from.
  std::optional<uint32_t> FindModel(uint32_t sentence) {
    if (IdentityOf(sentence)) return WordingOf(sentence);
    const auto matches = earlier_.Find(WordingOf(sentence));
    if (matches.empty() || matches[0].dice < 0.5F || matches[0].shared < 6) {
      return std::nullopt;
    }
    return matches[0].wording;
  }

  void Assign(uint32_t sentence, uint32_t passage, PassageChange change,
              std::optional<uint32_t> from) {
    std::optional<Identity>& identity = IdentityOf(sentence);
    if (!identity) identity = {passage, document_, trace_.events.size()};
    identity->passage = passage;
    present_.Set(passage);
    Record(change, passage, sentence, from);
  }

  void Record(PassageChange change, uint32_t passage, uint32_t sentence,
              std::optional<uint32_t> from) {
    const TracedDocument& document = timeline_[document_];
    const bool guessed = document.guessed ||
                         (from && (timeline_[*from].guessed ||
                                   document_ - *from <= document.may_precede));
    trace_.events.push_back({passage, document_, change,
                             text_.sentences[sentence].text, from, guessed});
  }

  absl::Span<const TracedDocument> timeline_;
  const ClusterText& text_;
  const Wordings& wordings_;
  Trace& trace_;

  std::vector<std::optional<Identity>> identities_;  // By wording.
  WordingIndex earlier_;
  uint32_t passage_count_ = 0;
  // By document: the first of the versions that led to it, and its first span.
  std::vector<uint32_t> histories_;
  std::vector<size_t> first_spans_;
  // Each history, with each passage of which it has lost a wording.
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> dropped_;

  // For the document in hand.
  uint32_t document_ = 0;
  WordingIndex scratch_;
  ScratchMap in_old_;  // These three are of wordings.
  ScratchMap in_new_;
  ScratchMap in_parent_;
  ScratchMap present_;  // Passages in it or in the version before.
};

}  // namespace

absl::Status FollowPassages(absl::Span<const TracedDocument> timeline,
                            const ClusterText& text, const ProgressFn& progress,
                            Trace& trace) {
  ASSIGN_OR_RETURN(const Wordings wordings,
                   Wordings::Of(text, PartOf(progress, 0, 0.4)));
  ASSIGN_OR_RETURN(const std::vector<std::optional<uint32_t>> previous,
                   FindPreviousVersions(timeline, text, wordings,
                                        PartOf(progress, 0.4, 0.5)));
  PassageFollower follower(timeline, text, wordings, trace);
  for (uint32_t i = 0; i < timeline.size(); ++i) {
    RETURN_IF_ERROR(progress(0.5 + 0.5 * i / timeline.size()));
    follower.Follow(i, previous[i]);
  }
  std::ranges::sort(trace.events, {}, [](const PassageEvent& event) {
    return std::tuple(event.passage, event.document, event.change, event.text);
  });
  return absl::OkStatus();
}

}  // namespace docdyn::tracing
