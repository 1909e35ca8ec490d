// Opens reports in headless Chromium, where browser_test.js uses them as a
// reader would.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "core/base/status_macros.h"
#include "core/report/report.h"
#include "tests/core/output/sample_study.h"
#include "tests/core/report/sample_report.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

// browser_test.js looks for the same text.
constexpr char kMarkup[] = "</script><img src=x>'\"&amp;<!--";

// Chromium's window cannot be as narrow as a phone's, but a frame can.
constexpr char kPhonePage[] = R"(<body><iframe src="test.html" width="390"
height="800"></iframe><script>
onmessage = (event) => document.body.textContent = event.data;</script>)";

// What the function `scenario` of browser_test.js says of the folder's report,
// when the browser opens `address`.
absl::StatusOr<std::string> Browse(const Path& folder, const char* scenario,
                                   const char* address) {
  RETURN_IF_ERROR(WriteFile(folder / "phone.html", kPhonePage));
  ASSIGN_OR_RETURN(const std::string page, ReadFile(folder / kReportFileName));
  ASSIGN_OR_RETURN(
      const std::string script,
      ReadFile(SourceFolder() / "tests/core/report/browser_test.js"));
  // The test goes first, to see the page's errors too.
  RETURN_IF_ERROR(WriteFile(
      folder / "test.html",
      absl::StrReplaceAll(
          page, {{"<body>\n", absl::StrCat("<body><script>", script, "run(",
                                           scenario, ");</script>")}})));
  // Chromium's sandbox does not start as root.
  const std::string command = absl::StrFormat(
      "cd '%s' && chromium --headless %s --disable-gpu "
      "--disable-background-networking --disable-component-update "
      "--disable-sync --disable-quic --no-first-run --no-proxy-server "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
      "--window-size=1280,900 --virtual-time-budget=10000 --dump-dom "
      "\"file://$PWD/%s\" >dom.html 2>log.txt",
      folder.string(), geteuid() == 0 ? "--no-sandbox" : "", address);
  if (std::system(command.c_str()) != 0) {
    return absl::InternalError(ReadFile(folder / "log.txt").value_or(command));
  }
  ASSIGN_OR_RETURN(const std::string dom, ReadFile(folder / "dom.html"));
  return dom.substr(0, 2000);
}

void ExpectScenario(const std::vector<ClusterResult>& results,
                    const char* scenario, const char* address = "test.html",
                    const OriginalFn& original = SampleTexts()) {
  const TempFolder folder;
  ASSERT_OK(WriteSampleStudy(folder.path(), results, original));
  ASSERT_OK_AND_ASSIGN(const std::string dom,
                       Browse(folder.path(), scenario, address));
  EXPECT_THAT(dom, testing::HasSubstr("<body>passed</body>"));
}

TEST(BrowserTest, ShowsAStudyAndItsClusters) {
  std::vector<ClusterResult> results(14);
  for (int i = 0; i < 14; ++i) {
    results[i] = SampleResult(absl::StrFormat("c%02d", i), 20 - i);
  }
  results.push_back(FailedResult("failed"));
  results.push_back(SampleResult("large", 900));
  results.push_back(SampleResult("single", 1));
  ClusterResult& undated = results.emplace_back(SampleResult("undated", 5));
  undated.root.reset();
  undated.evaluations.clear();
  undated.ranks.clear();
  undated.estimates.clear();
  undated.direction_confidence = 0.6;
  undated.candidates = {{1, 0, 0.5}, {2, 4, 0.25}};
  for (DocumentResult& document : undated.documents) document.time.reset();
  ClusterResult unordered = undated;
  unordered.name = "unordered";
  for (DocumentResult& document : unordered.documents) document.position = 0;
  results.push_back(unordered);
  ExpectScenario(results, "studyScenario");
}

TEST(BrowserTest, TellsAClustersStoryAndKeepsTheReadersChoices) {
  ClusterResult result = SampleResult("a", 20);
  for (DocumentResult& document : result.documents) {
    if (document.time)
      document.time = {document.time->start, Precision::kInstant, 9 * 3600};
    if (!document.parent) continue;
    document.relation = document.id == "d4" ? "excerpt" : "revision";
    document.parent_confidence = document.id == "d4" ? 0.4 : 0.9;
  }
  result.documents[5].position_low = 5;
  result.documents[5].position_high = 8;
  result.estimates[1].latest.reset();
  result.nodes[4].support = 0.97;
  ExpectScenario({result}, "clusterScenario");
}

TEST(BrowserTest, OpensWhereItsAddressSays) {
  ExpectScenario({SampleResult("a", 4), SampleResult("b & c", 4)},
                 "linkScenario",
                 "test.html#cluster=b+%26+c&document=d3&with=d1&find=w102");
}

TEST(BrowserTest, ListsFoundClustersByLabelWithWhoCopiesWhom) {
  std::vector results = {SampleResult("c1", 2), SampleResult("c2", 5)};
  results[0].label = "ferry gale";
  results[1].label = "harbour fire";
  for (ClusterResult& result : results) {
    result.documents[0].source = "radio";
    result.documents[1].parent_confidence = 0.9;
  }
  ExpectScenario(results, "foundScenario");
}

TEST(BrowserTest, FitsAPhone) {
  ExpectScenario({SampleResult("a", 4), SampleResult("b & c", 20)},
                 "phoneScenario", "phone.html");
}

TEST(BrowserTest, ChartsFactsAndShadesPassagesByAge) {
  const std::string opening = "Feu à Orléans. ";
  const std::vector<std::string> tolls = {"Then 2 hurt.", "Now 7 hurt."};
  ClusterResult result = SampleResult("a", 2);
  result.facts = {{.fact = 1,
                   .label = "at least ___ hurt",
                   .values = 2,
                   .latest = "7",
                   .document = 1}};
  const uint32_t second = opening.size();
  for (const uint32_t i : {0, 1}) {
    result.statements.push_back({.fact = 1,
                                 .document = i,
                                 .value = absl::StrCat(2 + 5 * i),
                                 .number = 2.0 + 5 * i,
                                 .text = tolls[i],
                                 .first_document = i});
    result.passages.push_back({2, i, i == 0 ? "added" : "reworded", tolls[i]});
    result.passage_places.push_back({i, 1, 0, second - 1, 0});
    result.passage_places.push_back({i, 2, second, second + 11, i});
  }
  ExpectScenario({result}, "traceScenario", "test.html",
                 [&](const DocumentResult& document) {
                   return Original{opening + tolls[document.position - 1]};
                 });
}

TEST(BrowserTest, KeepsUsersTextAsText) {
  ClusterResult result = SampleResult(kMarkup, 4);
  result.group = kMarkup;
  result.notes = {{kMarkup}};
  result.documents[1].id = result.documents[1].source = kMarkup;
  result.documents[0].id = std::string("\0\x1b\uFFFF]]>", 8);
  ExpectScenario(
      {result, ClusterResult::Failed("b", absl::InternalError(kMarkup))},
      "markupScenario", "test.html", [](const DocumentResult& document) {
        Original original =
            SampleOriginal(document, std::string(kMarkup) + " ");
        if (document.position == 2) original.extra[kMarkup] = kMarkup;
        return original;
      });
}

}  // namespace
}  // namespace docdyn
