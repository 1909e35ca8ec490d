#include "core/lineage/sources.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/base/large_buffer.h"
#include "core/base/status_macros.h"
#include "core/lineage/batches.h"
#include "core/lineage/nominator.h"
#include "core/lineage/phrases.h"

namespace docdyn::lineage {
namespace {

// A source shares this much of the shorter text's phrases, and this much of
// what the best source shares.
constexpr double kLeastShare = 0.1;
constexpr double kLeastShareOfBest = 0.5;
// Nominees are worth comparing only if one has the votes of this share.
constexpr double kLeastShareOfVotes = 0.05;

// The phrases that one text may have taken from others, to look theirs up in.
class BorrowedPhrases {
 public:
  void Reset(TokenSpan text, const HolderCount* counts, size_t borrowed) {
    text_ = text;
    // Mostly empty, so that a search mostly ends at its first slot.
    const int bits = std::bit_width(borrowed) + 2;
    shift_ = 64 - bits;
    slots_.assign(size_t{1} << bits, {});
    hints_.assign(slots_.size(), 0);
    credits_.assign(PhraseCount(text), 0);
    for (uint32_t place = 0; place < credits_.size(); ++place) {
      if (counts[place] == 0) continue;
      const Phrase phrase = PhraseAt(text, place);
      Slot& slot = Find(phrase);
      if (counts[place] != kRepeated) {
        slot = {CheckOf(phrase), place};
        hints_[phrase >> shift_] |= HintOf(phrase);
        credits_[place] = 1.0F / counts[place];
      } else if (slot.place != kNowhere) {
        credits_[place] = credits_[slot.place];
      }
    }
  }

  // Sets `shared` and `credit`, given the source's words and their counts.
  void Compare(TokenSpan words, const HolderCount* counts, Source& source) {
    uint32_t shared = 0;
    double credit = 0;
    for (size_t at = 0; at < PhraseCount(words); ++at) {
      const Phrase phrase = PhraseAt(words, at);
      if ((hints_[phrase >> shift_] & HintOf(phrase)) == 0) continue;
      size_t own = Find(phrase).place;
      if (own == kNowhere) continue;
      // While the words agree, the next phrase needs no looking up.
      for (;; ++at, ++own) {
        if (counts[at] != kRepeated) {
          ++shared;
          credit += credits_[own];
        }
        if (at + 1 >= words.size() || own + 1 >= text_.size() ||
            words[at + 1] != text_[own + 1]) {
          break;
        }
      }
    }
    source.shared = shared;
    source.credit = static_cast<float>(credit);
  }

 private:
  static constexpr uint32_t kNowhere = UINT32_MAX;
  struct Slot {
    uint32_t check = 0;
    uint32_t place = kNowhere;
  };

  static uint32_t CheckOf(Phrase phrase) { return phrase >> 12; }

  static uint8_t HintOf(Phrase phrase) { return 1 << (phrase >> 32 & 7); }

  Slot& Find(Phrase phrase) {
    size_t at = phrase >> shift_;
    while (slots_[at].place != kNowhere &&
           slots_[at].check != CheckOf(phrase)) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return slots_[at];
  }

  TokenSpan text_;
  int shift_ = 0;
  std::vector<Slot> slots_;
  // For each slot, a bit for each phrase whose search starts there. Most
  // phrases that are absent are turned away by this alone.
  std::vector<uint8_t> hints_;
  std::vector<float> credits_;  // By place.
};

class SourceFinder {
 public:
  explicit SourceFinder(absl::Span<const TokenSpan> texts)
      : texts_(texts), origins_(texts.size()), starts_(texts.size() + 1) {
    for (size_t text = 0; text < texts.size(); ++text) {
      starts_[text + 1] = starts_[text] + PhraseCount(texts[text]);
    }
    counts_ = LargeBuffer<HolderCount>(starts_.back());
  }

  absl::StatusOr<std::vector<Origins>> Run(const ProgressFn& progress) && {
    RETURN_IF_ERROR(Nominate(PartOf(progress, 0, 0.6)));
    RETURN_IF_ERROR(ForEachBatch(texts_, 0, PartOf(progress, 0.6, 1),
                                 [&](size_t begin, size_t end) {
                                   BorrowedPhrases borrowed;
                                   for (size_t text = begin; text < end; ++text)
                                     Verify(text, borrowed);
                                 }));
    return std::move(origins_);
  }

 private:
  HolderCount* CountsOf(size_t text) { return counts_.data() + starts_[text]; }

  absl::Status InOrder(const ProgressFn& progress,
                       absl::FunctionRef<void(size_t text)> body) const {
    constexpr size_t kWordsPerReport = 500'000;
    for (size_t text = 0, reported = 0; text < texts_.size(); ++text) {
      body(text);
      if (starts_[text] < reported + kWordsPerReport) continue;
      reported = starts_[text];
      RETURN_IF_ERROR(progress(static_cast<double>(reported) / starts_.back()));
    }
    return absl::OkStatus();
  }

  absl::Status Nominate(const ProgressFn& progress) {
    Nominator nominator(texts_.size(), starts_.back());
    RETURN_IF_ERROR(InOrder(PartOf(progress, 0, 0.2), [&](size_t text) {
      nominator.Preview(texts_[text]);
    }));
    return InOrder(PartOf(progress, 0.2, 1), [&](size_t text) {
      origins_[text] = nominator.Add(text, texts_[text], CountsOf(text));
    });
  }

  // Compares the text with its nominees, and keeps those that are sources.
  void Verify(size_t text, BorrowedPhrases& borrowed) {
    Origins& origins = origins_[text];
    const auto share = [&](const Source& source) {
      return static_cast<double>(source.shared) /
             std::min(origins.phrases, origins_[source.text].phrases);
    };
    if (std::ranges::all_of(origins.sources, [&](const Source& nominee) {
          return share(nominee) < kLeastShareOfVotes;
        })) {
      origins.sources = std::vector<Source>();
      return;
    }
    const uint32_t most_shared = origins.phrases - origins.introduced;
    borrowed.Reset(texts_[text], CountsOf(text), most_shared);
    uint32_t best = 0;
    for (Source& source : origins.sources) {
      const uint32_t phrases = origins_[source.text].phrases;
      if (phrases <= kLeastShareOfBest * best) continue;
      borrowed.Compare(texts_[source.text], CountsOf(source.text), source);
      source.shared = std::min({source.shared, most_shared, phrases});
      if (share(source) < kLeastShare) source.shared = 0;
      best = std::max(best, source.shared);
    }
    std::erase_if(origins.sources, [&](const Source& source) {
      return source.shared <= kLeastShareOfBest * best;
    });
  }

  absl::Span<const TokenSpan> texts_;
  std::vector<Origins> origins_;
  std::vector<size_t> starts_;  // Of each text's counts.
  LargeBuffer<HolderCount> counts_;
};

}  // namespace

absl::StatusOr<std::vector<Origins>> FindSources(
    absl::Span<const TokenSpan> texts, const ProgressFn& progress) {
  return SourceFinder(texts).Run(progress);
}

}  // namespace docdyn::lineage
