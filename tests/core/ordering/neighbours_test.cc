#include "core/ordering/neighbours.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ordering/features.h"
#include "core/ordering/laplacian.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

SparseRows NeighboursOf(const std::vector<std::string>& texts) {
  const OrderedCluster cluster(texts);
  const SparseRows features =
      FindFeatures(cluster.spans(), cluster.tokens().words.size(),
                   IgnoreProgress)
          .value()
          .shared;
  return LinkNeighbours(texts.size(), features, IgnoreProgress).value();
}

TEST(LinkNeighbours, LinksAdjacentVersionsBothWays) {
  const SparseRows graph = NeighboursOf(MakeFamily(300, 8).texts);
  for (uint32_t text = 1; text < graph.size(); ++text) {
    EXPECT_LT(graph[text].size(), 20);
    EXPECT_EQ(std::ranges::count(graph[text], text - 1, &Weighted::index), 1);
    for (const auto [other, similarity] : graph[text]) {
      EXPECT_THAT(graph[other],
                  testing::Contains(testing::FieldsAre(text, similarity)));
    }
  }
}

TEST(LinkNeighbours, ConnectsTightGroupsThatShareOneWord) {
  std::vector<std::string> texts;
  for (int group = 0; group < 8; ++group) {
    for (const std::string& text : MakeFamily(30, 2, 30, group).texts) {
      texts.push_back(absl::StrCat(text, " link", group, " link", group + 1));
    }
  }
  texts.emplace_back("alone");
  std::vector<std::optional<double>> fixed(texts.size());
  fixed[0] = 0;
  ASSERT_OK_AND_ASSIGN(
      const auto reached,
      SolveLaplacian(NeighboursOf(texts), fixed, 0, IgnoreProgress));
  for (size_t text = 0; text < texts.size(); ++text) {
    EXPECT_EQ(reached[text].has_value(), texts[text] != "alone") << text;
  }
}

TEST(LinkNeighbours, ConnectsMoreTextsOfOneTemplateThanItVisits) {
  std::vector<std::string> texts(5000);
  for (size_t text = 0; text < texts.size(); ++text) {
    texts[text] = absl::StrCat("order x", text, " has shipped");
  }
  std::vector<std::optional<double>> fixed(texts.size());
  fixed[0] = 0;
  ASSERT_OK_AND_ASSIGN(
      const auto reached,
      SolveLaplacian(NeighboursOf(texts), fixed, 0, IgnoreProgress));
  EXPECT_EQ(std::ranges::count(reached, std::optional<double>()), 0);
}

}  // namespace
}  // namespace docdyn
