#include "core/lm/arpa.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/lm/trigram_model.h"

namespace docdyn {
namespace {

constexpr absl::string_view kUnknownWord = "<UNK>";

struct ArpaLine {
  std::vector<absl::string_view> words;
  double probability = 0;
  std::optional<double> backoff;
};

// The format's stand-in for the logarithm of zero is -99.
double ArpaLog(double value) { return value > 0 ? std::log10(value) : -99; }

void AppendArpaLine(const ArpaLine& line, std::string& out) {
  absl::StrAppendFormat(&out, "%.6f\t%s", ArpaLog(line.probability),
                        absl::StrJoin(line.words, " "));
  if (line.backoff) {
    absl::StrAppendFormat(&out, "\t%.6f", ArpaLog(*line.backoff));
  }
  out += '\n';
}

}  // namespace

absl::StatusOr<std::string> FormatArpa(const TrigramModel& model,
                                       absl::Span<const std::string> words) {
  if (model.trigrams().empty()) {
    return absl::InvalidArgumentError(
        "a trigram model needs a text of at least three words");
  }
  std::array<std::vector<ArpaLine>, 3> orders;
  orders[0].push_back({{kUnknownWord}, model.unknown_word_probability(), 1});
  for (size_t token = 0; token < model.unigrams().size(); ++token) {
    const TrigramModel::Unigram& unigram = model.unigrams()[token];
    if (!unigram.known) continue;
    if (words[token] == kUnknownWord) {
      return absl::InvalidArgumentError(
          absl::StrCat("the text has the word ", kUnknownWord,
                       ", which ARPA files keep for unknown words"));
    }
    orders[0].push_back({{words[token]}, unigram.probability, unigram.backoff});
  }
  for (const TrigramModel::Ngram& bigram : model.bigrams()) {
    orders[1].push_back({{words[bigram.context], words[bigram.word]},
                         bigram.probability,
                         bigram.backoff});
  }
  for (const TrigramModel::Ngram& trigram : model.trigrams()) {
    orders[2].push_back(
        {orders[1][trigram.context].words, trigram.probability});
    orders[2].back().words.emplace_back(words[trigram.word]);
  }

  std::string out = "\\data\\\n";
  for (size_t i = 0; i < orders.size(); ++i) {
    absl::StrAppend(&out, "ngram ", i + 1, "=", orders[i].size(), "\n");
  }
  for (size_t i = 0; i < orders.size(); ++i) {
    absl::StrAppend(&out, "\n\\", i + 1, "-grams:\n");
    // The toolkit's reader wants the unknown word first.
    std::ranges::sort(orders[i].begin() + (i == 0 ? 1 : 0), orders[i].end(), {},
                      &ArpaLine::words);
    for (const ArpaLine& line : orders[i]) AppendArpaLine(line, out);
  }
  out += "\n\\end\\\n";
  return out;
}

}  // namespace docdyn
