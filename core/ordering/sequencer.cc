#include "core/ordering/sequencer.h"

#include <algorithm>
#include <tuple>

namespace docdyn {

std::vector<uint32_t> DatedInOrder(const Dates& dates,
                                   const std::vector<Place>& places) {
  std::vector<uint32_t> dated;
  for (uint32_t text = 0; text < dates.size(); ++text) {
    if (dates[text]) dated.push_back(text);
  }
  std::ranges::sort(dated, {}, [&](uint32_t text) {
    return std::tuple(dates[text], places.empty() ? 0 : places[text].mean,
                      text);
  });
  return dated;
}

}  // namespace docdyn
