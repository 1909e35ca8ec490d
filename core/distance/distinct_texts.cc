#include "core/distance/distinct_texts.h"

#include <numeric>
#include <utility>

namespace docdyn {

DistinctTexts::DistinctTexts(const TokenCorpus& corpus)
    : indices_(corpus.size()) {
  std::vector<uint32_t> order(corpus.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t text) {
    return std::pair(corpus[text].size(), text);
  });
  for (const uint32_t text : order) {
    if (texts_.empty() || texts_.back() != corpus[text]) {
      texts_.push_back(corpus[text]);
    }
    indices_[text] = texts_.size() - 1;
  }
  for (const uint32_t index : indices_) {
    if (runs_.empty() || runs_.back().first + runs_.back().size != index) {
      runs_.push_back({index, 0});
    }
    ++runs_.back().size;
  }
}

}  // namespace docdyn
