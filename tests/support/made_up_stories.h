#ifndef DOCDYN_TESTS_SUPPORT_MADE_UP_STORIES_H_
#define DOCDYN_TESTS_SUPPORT_MADE_UP_STORIES_H_

#include <cstddef>
#include <random>
#include <string>
#include <vector>

namespace docdyn {

// Writes texts in a made-up language, always the same ones.
class StoryTeller {
 public:
  // Words that no other text is likely to have.
  std::vector<std::string> NewWords(size_t count) {
    std::vector<std::string> words(count);
    for (std::string& word : words) {
      while (word.size() < 7) word += 'a' + random_() % 26;
    }
    return words;
  }

  // `count` words drawn from `words`, each with a space after it.
  std::string Draw(const std::vector<std::string>& words, size_t count) {
    std::string text;
    while (count-- > 0) text += words[random_() % words.size()] + " ";
    return text;
  }

  // Reports of a new event: they share its words, but no phrases.
  std::vector<std::string> Story(size_t reports) {
    const std::vector<std::string> own = NewWords(16);
    std::vector<std::string> texts(reports);
    for (std::string& text : texts) {
      text = Draw(own, 30);
      text += Draw(everyday_, 30);
    }
    return texts;
  }

 private:
  std::mt19937 random_{1};
  const std::vector<std::string> everyday_ = NewWords(400);
};

}  // namespace docdyn

#endif  // DOCDYN_TESTS_SUPPORT_MADE_UP_STORIES_H_
