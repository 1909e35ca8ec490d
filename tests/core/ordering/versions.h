#ifndef DOCDYN_TESTS_CORE_ORDERING_VERSIONS_H_
#define DOCDYN_TESTS_CORE_ORDERING_VERSIONS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/ordering/chronology.h"
#include "core/ordering/fragments.h"
#include "core/text/tokenizer.h"

namespace docdyn {

// Texts in the order in which they were made.
struct Family {
  std::vector<std::string> texts;
  std::vector<size_t> sources;  // The first text is its own.
};

// Each text is one of the `reach` before it, with `edits` of its 120 words
// replaced. Families of different seeds share no word.
Family MakeFamily(size_t size, int edits, size_t reach = 1, int seed = 0);

using Times = std::vector<std::optional<Timestamp>>;

// So many hours after half past midnight, on a day in 2001.
Timestamp Hour(double hour);

// The i-th text is dated Hour(i) if i is a multiple of `step`.
Times EveryNthDate(size_t size, size_t step);

// A Chronology whose arguments and results are in the order of `texts`, the
// first of which is the named root unless that is given.
class OrderedCluster {
 public:
  explicit OrderedCluster(const std::vector<std::string>& texts);

  const TokenizedTexts& tokens() const { return tokens_; }
  std::vector<TokenSpan> spans() const;

  std::vector<double> Walk(size_t root = 0);
  Timeline Find(const Times& dates, std::optional<uint32_t> named_root = 0);
  std::vector<bool> Fragments(const Times& dates);

 private:
  Times Canonical(const Times& dates) const;
  Timeline CanonicalTimeline(const Times& dates,
                             std::optional<uint32_t> named_root = 0);
  template <typename T>
  std::vector<T> AsGiven(const std::vector<T>& canonical) const;

  TokenizedTexts tokens_;
  std::vector<size_t> canonical_index_;
  Chronology chronology_;
};

std::vector<double> Positions(const Timeline& timeline);

// Kendall's tau of `values` with their own order.
double TauWithOrder(const std::vector<double>& values);

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_ORDERING_VERSIONS_H_
