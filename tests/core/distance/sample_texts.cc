#include "tests/core/distance/sample_texts.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace docdyn {

uint32_t NaiveDistance(TokenSpan a, TokenSpan b) {
  std::vector<uint32_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const Token word : a) {
    uint32_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const uint32_t replaced = diagonal + (word != b[j]);
      diagonal = row[j + 1];
      row[j + 1] = std::min(std::min(replaced, diagonal + 1), row[j] + 1);
    }
  }
  return row.back();
}

TokenCorpus CorpusOf(const std::vector<Text>& texts) {
  TokenCorpus corpus;
  for (const Text& text : texts) corpus.Add(text);
  return corpus;
}

Text SampleTexts::Fresh(size_t length) {
  Text text(length);
  for (Token& word : text) {
    // Each octave of ranks is about as likely as any other: Zipf's law.
    const size_t ranks = size_t{2} << Between(0, std::bit_width(vocabulary_));
    word = Between(0, std::min<size_t>(ranks, vocabulary_) - 1);
  }
  return text;
}

std::vector<Text> SampleTexts::Unrelated(size_t count, size_t shortest,
                                         size_t longest) {
  std::vector<Text> texts(count);
  for (Text& text : texts) text = Fresh(Between(shortest, longest));
  std::ranges::sort(texts, {}, &Text::size);
  return texts;
}

Text SampleTexts::Edited(Text text, size_t edits, size_t reach) {
  for (size_t edit = 0; edit < edits; ++edit) {
    const size_t kind = Between(0, 3);
    size_t at = Between(0, text.size());
    const size_t size = std::min(Between(1, reach), text.size() - at);
    Text added = Fresh(kind < 2 ? Between(1, reach) : 0);
    if (kind == 3) added.assign(text.begin() + at, text.begin() + at + size);
    if (kind > 0) text.erase(text.begin() + at, text.begin() + at + size);
    if (kind == 3) at = Between(0, text.size());
    text.insert(text.begin() + at, added.begin(), added.end());
  }
  return text;
}

std::vector<Text> SampleTexts::Versions(size_t count, size_t length,
                                        size_t edits, size_t reach) {
  std::vector<Text> texts = {Fresh(length)};
  while (texts.size() < count) {
    texts.push_back(Edited(texts[Between(0, texts.size() - 1)], edits, reach));
  }
  std::ranges::sort(texts, {}, &Text::size);
  return texts;
}

}  // namespace docdyn
