#include "core/analysis/study_summary.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/document/timestamp.h"

namespace docdyn {
namespace {

// A cluster with one tau for each of `methods`; those above 0.5 are
// significant.
ClusterResult Scored(const std::string& name, const std::string& group,
                     const std::vector<Method>& methods,
                     const std::vector<double>& taus) {
  ClusterResult result = {.name = name, .group = group};
  result.documents = {
      {0, "a", ParseTimestamp("2020-01-04T12:00").value(), "AP"},
      {1, "b", ParseTimestamp("2020-01-01").value(), "AP"},
      {2, "c"}};
  for (uint32_t i = 0; i < methods.size(); ++i) {
    const double tau = taus[i % taus.size()];
    result.evaluations.push_back(
        {i, 9, tau, tau > 0.5 ? 0.01 : 0.1, 10, 0.9, 0.01});
  }
  return result;
}

TEST(ClusterResult, GivesDocumentsSpanAndSources) {
  const ClusterResult result = Scored("x", "", {}, {});
  EXPECT_EQ(result.size(), 3);
  EXPECT_EQ(result.CountDated(), 2);
  EXPECT_EQ(result.CountSources(), 1);
  EXPECT_EQ(result.SpanDays(), 3.5);
  EXPECT_TRUE(std::isnan(ClusterResult().SpanDays()));
}

TEST(StudySummary, SummarizesTheWholeAndEachGroup) {
  const std::vector<Method> methods = ParseMethods({"oov", "walk"}).value();
  StudySummary study(methods);
  study.Add(Scored("a", "train", methods, {0.25, 0.75}));
  study.Add(Scored("b", "train", methods, {0.75, 0.5}));
  study.Add(Scored("c", "test", methods, {NAN, 1}));
  study.Add(Scored("d", "", methods, {NAN}));
  study.Add(ClusterResult::Failed("e", absl::InternalError("failed")));
  EXPECT_EQ(study.failed(), 1);

  const std::vector<GroupSummary> groups = study.Summarize().ByGroup();
  ASSERT_EQ(groups.size(), 3);
  const MethodSummary& oov = groups[0].methods[0];
  EXPECT_EQ(oov.without_root.clusters, 2);
  EXPECT_EQ(oov.without_root.median.value, 0.5);
  EXPECT_EQ(oov.without_root.significant, 1);
  EXPECT_EQ(oov.with_root.significant, 4);
  EXPECT_EQ(groups[2].group, "train");
  EXPECT_EQ(groups[2].methods[1].without_root.median.value, 0.625);

  ASSERT_EQ(groups[0].comparisons.size(), 1);
  const MethodComparison& pair = groups[0].comparisons[0];
  EXPECT_EQ(pair.clusters, 3);
  EXPECT_NEAR(pair.mean_difference.value, (-0.5 + 0.25 - 1) / 3, 1e-12);
  EXPECT_EQ(pair.first_better, 1);
  EXPECT_EQ(pair.second_better, 2);
}

}  // namespace
}  // namespace docdyn
