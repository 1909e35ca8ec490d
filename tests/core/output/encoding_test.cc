#include "core/table/encoding.h"

#include <random>
#include <string>

#include "absl/status/status.h"
#include "tests/core/output/sample_study.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(EncodeTablesTest, KeepsEveryCell) {
  ClusterResult result = SampleResult("a", 5);
  result.documents[3].input_index = 77;
  ASSERT_OK_AND_ASSIGN(const ClusterResult decoded,
                       DecodeTables(EncodeTables(result), result.methods));
  EXPECT_EQ(Describe(decoded), Describe(result));
  // Against the sample itself, in case a member were dropped both ways.
  const DocumentResult& document = decoded.documents.at(3);
  EXPECT_EQ(document.input_index, 77);
  EXPECT_EQ(document.id, "d3");
  EXPECT_EQ(document.time, result.documents[3].time);
  EXPECT_EQ(document.parent, 2);
  EXPECT_EQ(document.perplexity, 4.5);
  EXPECT_EQ(decoded.estimates.at(0).latest, result.estimates[0].latest);
  EXPECT_EQ(decoded.TreeOf(1), result.TreeOf(1));
}

TEST(EncodeTablesTest, DamagedBytesAreRefusedOrSafeToShow) {
  const ClusterResult result = SampleResult("a", 5);
  const std::string encoded = EncodeTables(result);
  const StudyInfo info;
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string damaged = encoded;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    const auto decoded = DecodeTables(damaged, result.methods);
    refused += !decoded.ok();
    for (const ClusterTable& table : ClusterTables()) {
      if (!decoded.ok()) break;
      ASSERT_OK(ShowRows(table, info, *decoded, nullptr,
                         [](auto /*row*/) { return absl::OkStatus(); }));
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace docdyn
