#include "tests/core/lineage/families.h"

#include <algorithm>

namespace docdyn {

Words Scribe::Write(size_t length) {
  Words text(length);
  for (Token& word : text) word = Below(size_t{8} << Below(11));
  return text;
}

Words Scribe::Revise(Words text, size_t edits, size_t span) {
  for (size_t edit = 0; edit < edits; ++edit) {
    const size_t length = 1 + Below(span);
    const size_t kind = text.size() <= span ? 0 : Below(3);
    const size_t removed = kind == 0 ? 0 : length;
    const auto place = text.begin() + Below(text.size() - removed + 1);
    const Words added = Write(kind == 1 ? 0 : length);
    text.insert(text.erase(place, place + removed), added.begin(), added.end());
  }
  return text;
}

Descendants Scribe::Family(size_t size, size_t reach, size_t edits,
                           size_t span) {
  Descendants family = {{Write(200)}, {0}};
  for (size_t text = 1; text < size; ++text) {
    family.sources.push_back(text - 1 - Below(std::min(text, reach)));
    family.texts.push_back(
        Revise(family.texts[family.sources.back()], edits, span));
  }
  return family;
}

}  // namespace docdyn
