#include "core/trace/names.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace docdyn::tracing {
namespace {

// For each word, whether it is capitalised nearly wherever it stands inside a
// sentence. That leaves out the words of headlines.
std::vector<bool> FindProperWords(const ClusterText& text) {
  std::vector<int> balance(text.words.size());
  for (uint32_t sentence = 0; sentence < text.sentences.size(); ++sentence) {
    for (const Term& term : text.TermsOf(sentence).subspan(1)) {
      balance[term.word] += term.kind == TermKind::kCapitalised ? 1 : -4;
    }
  }
  std::vector<bool> proper(balance.size());
  for (size_t word = 0; word < proper.size(); ++word) {
    proper[word] = balance[word] > 0;
  }
  return proper;
}

// The three words before a name: the blank that it fills.
using Frame = std::array<uint32_t, 3>;

Frame FrameOf(const ClusterText& text, const Value& name) {
  const absl::Span<const Term> terms = text.TermsOf(name.sentence);
  return {terms[name.begin - 3].word, terms[name.begin - 2].word,
          terms[name.begin - 1].word};
}

uint32_t FirstWord(const ClusterText& text, const Value& name) {
  return text.TermsOf(name.sentence)[name.begin].word;
}

// Whether `series` has one name a document, which changes but seldom.
bool IsSuccession(const ClusterText& text, absl::Span<const Value> names,
                  const Series& series) {
  absl::flat_hash_set<uint32_t> seen;
  size_t changes = 0;
  for (size_t i = 0; i < series.size(); ++i) {
    const uint32_t word = FirstWord(text, names[series[i].value]);
    seen.insert(word);
    if (i == 0 || word == FirstWord(text, names[series[i - 1].value])) continue;
    if (series[i].document == series[i - 1].document) return false;
    ++changes;
  }
  // Most statements repeat the last, or the frame is a mere turn of phrase.
  return changes > 0 && changes <= seen.size() && 3 * changes < series.size();
}

// Whether the sentences on both sides of each change have most words in common,
// but not the names.
bool KeepsItsSentence(const ClusterText& text, absl::Span<const Value> names,
                      const Series& series) {
  for (size_t i = 1; i < series.size(); ++i) {
    const Value& old = names[series[i - 1].value];
    const Value& name = names[series[i].value];
    if (FirstWord(text, old) == FirstWord(text, name)) continue;
    absl::flat_hash_set<uint32_t> words;
    for (const Term& term : text.TermsOf(old.sentence)) words.insert(term.word);
    const absl::Span<const Term> terms = text.TermsOf(name.sentence);
    const size_t shared = absl::c_count_if(
        terms, [&](const Term& term) { return words.contains(term.word); });
    // A list that is put in another order, or a name that gains a word.
    if (words.contains(FirstWord(text, name)) ||
        absl::c_any_of(terms, [&](const Term& term) {
          return term.word == FirstWord(text, old);
        })) {
      return false;
    }
    if (5 * shared < 3 * std::max(terms.size(), words.size())) return false;
  }
  return true;
}

// Groups mentions by a key, in the order in which the keys first appear.
template <typename Key>
class MentionGroups {
 public:
  void Add(const Key& key, const Mention& mention) {
    const auto [found, is_new] = numbers_.try_emplace(key, groups_.size());
    if (is_new) groups_.emplace_back();
    groups_[found->second].push_back(mention);
  }
  std::vector<Series>& groups() { return groups_; }

 private:
  absl::flat_hash_map<Key, size_t> numbers_;
  std::vector<Series> groups_;
};

}  // namespace

std::vector<Value> FindNames(const ClusterText& text,
                             const Language& language) {
  const std::vector<bool> proper = FindProperWords(text);
  std::vector<Value> names;
  for (uint32_t sentence = 0; sentence < text.sentences.size(); ++sentence) {
    const absl::Span<const Term> terms = text.TermsOf(sentence);
    const auto is_name = [&](size_t i) {
      return i < terms.size() && terms[i].kind == TermKind::kCapitalised &&
             proper[terms[i].word];
    };
    const auto end_of_name = [&](size_t i) {
      int pauses = 0;  // One is allowed, as in "Graz, Austria".
      for (++i; is_name(i); ++i) {
        if (terms[i].after_pause && ++pauses > 1) break;
      }
      return i;
    };
    for (uint32_t i = 3; i < terms.size(); ++i) {
      if (!is_name(i) || terms[i].after_pause ||
          terms[i - 1].kind != TermKind::kWord ||
          language.IsMonth(text.words[terms[i].word])) {
        continue;
      }
      Value name = {.sentence = sentence, .begin = i};
      i = end_of_name(i);
      while (is_name(i + 1) && language.IsOr(text.words[terms[i].word])) {
        name.alternatives = true;
        i = end_of_name(i + 1);
      }
      name.end = i;
      name.text = text.Slice(sentence, name.begin, name.end);
      names.push_back(name);
    }
  }
  return names;
}

std::vector<ScoredSeries> FindNameSeries(const ClusterText& text,
                                         absl::Span<const Value> names) {
  // Doubt is put in other words than certainty, so only the word before the
  // name links "may have come from Basel or Graz" to "took off from Basel".
  using Lead = std::pair<uint32_t, uint32_t>;
  const auto lead_of = [&](const Value& name) {
    return Lead(FrameOf(text, name).back(), FirstWord(text, name));
  };
  absl::flat_hash_set<Lead> doubted;
  for (const Value& name : names) {
    if (name.alternatives) doubted.insert(lead_of(name));
  }
  MentionGroups<Lead> by_lead;
  MentionGroups<Frame> by_frame;
  for (const Mention& mention : FindMentions(text, names)) {
    const Value& name = names[mention.value];
    if (doubted.contains(lead_of(name))) {
      by_lead.Add(lead_of(name), mention);
    } else {
      by_frame.Add(FrameOf(text, name), mention);
    }
  }

  std::vector<ScoredSeries> found;
  const auto keep = [&](Series& series) {
    const auto repeats = std::ranges::unique(series, {}, &Mention::document);
    series.erase(repeats.begin(), repeats.end());
    if (series.size() >= 2) found.push_back({series, 1.0 * series.size()});
  };
  for (Series& series : by_lead.groups()) {
    const auto is_doubt = [&](const Mention& mention) {
      return names[mention.value].alternatives;
    };
    // A document that also gives the plain name has no doubt of it.
    const auto same =
        std::ranges::adjacent_find(series, {}, &Mention::document);
    // Alternatives that most documents give are a list, as in "Linux or BSD".
    const size_t doubts = absl::c_count_if(series, is_doubt);
    if (same == series.end() && 2 * doubts <= series.size()) keep(series);
  }
  for (Series& series : by_frame.groups()) {
    if (series.size() > 3 && IsSuccession(text, names, series) &&
        KeepsItsSentence(text, names, series)) {
      keep(series);
    }
  }
  return found;
}

}  // namespace docdyn::tracing
