#include "core/lineage/sources.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "tests/core/lineage/families.h"
#include "tests/support/support.h"

namespace docdyn::lineage {
namespace {

using Triple = std::array<int64_t, 3>;

std::set<Triple> TriplesOf(const Words& text) {
  std::vector<int64_t> padded(2, -1);
  padded.insert(padded.end(), text.begin(), text.end());
  padded.resize(padded.size() + 2, -1);
  std::set<Triple> triples;
  for (size_t i = 2; i < padded.size(); ++i) {
    triples.insert({padded[i - 2], padded[i - 1], padded[i]});
  }
  return triples;
}

// The texts so far that hold each phrase.
using HoldersOf = std::map<Triple, std::vector<uint32_t>>;

void ExpectCounts(const Source& source, const std::set<Triple>& own,
                  const std::set<Triple>& theirs, const HoldersOf& holders) {
  Source wanted;
  for (const Triple& triple : own) {
    if (!theirs.contains(triple)) continue;
    ++wanted.shared;
    wanted.inherited += holders.at(triple).front() == source.text;
    wanted.credit += 1.0F / holders.at(triple).size();
  }
  EXPECT_EQ(source.shared, wanted.shared);
  EXPECT_EQ(source.inherited, wanted.inherited);
  EXPECT_NEAR(source.credit, wanted.credit, 1e-2);
}

TEST(FindSources, CountsAsSetsOfPhrasesDoEvenWherePassagesRepeat) {
  Scribe scribe(1);
  std::vector<Words> texts = scribe.Family(16, 5, 4, 6).texts;
  for (size_t text = 0; text < texts.size(); text += 3) {
    const Words passage(texts[text].begin() + 20, texts[text].begin() + 50);
    texts[text].insert(texts[text].end(), passage.begin(), passage.end());
  }
  ASSERT_OK_AND_ASSIGN(
      const std::vector<Origins> origins,
      FindSources(std::vector<TokenSpan>(texts.begin(), texts.end()),
                  IgnoreProgress));
  HoldersOf holders;
  std::vector<std::set<Triple>> triples;
  for (uint32_t text = 0; text < texts.size(); ++text) {
    triples.push_back(TriplesOf(texts[text]));
    EXPECT_EQ(origins[text].phrases, triples[text].size());
    EXPECT_EQ(origins[text].sources.empty(), text == 0);
    for (const Source& source : origins[text].sources) {
      ExpectCounts(source, triples[text], triples[source.text], holders);
    }
    const size_t known = holders.size();
    for (const Triple& triple : triples[text]) holders[triple].push_back(text);
    EXPECT_EQ(origins[text].introduced, holders.size() - known);
  }
}

}  // namespace
}  // namespace docdyn::lineage
