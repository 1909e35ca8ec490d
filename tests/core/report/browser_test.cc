// Opens reports in headless Chromium, where browser_test.js uses them as a
// reader would.

#include <unistd.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/base/status_macros.h"
#include "core/report/report.h"
#include "tests/core/output/sample_study.h"
#include "tests/core/report/sample_report.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

// browser_test.js looks for the same text.
constexpr char kMarkup[] = "</script><img src=x>'\"&amp;<!--";

// What the function `scenario` of browser_test.js says of the folder's report.
absl::StatusOr<std::string> Browse(const Path& folder, const char* scenario) {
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
      "\"file://$PWD/test.html\" >dom.html 2>log.txt",
      folder.string(), geteuid() == 0 ? "--no-sandbox" : "");
  if (std::system(command.c_str()) != 0) {
    return absl::InternalError(ReadFile(folder / "log.txt").value_or(command));
  }
  ASSIGN_OR_RETURN(const std::string dom, ReadFile(folder / "dom.html"));
  return dom.substr(0, 2000);
}

void ExpectScenario(const std::vector<ClusterResult>& results,
                    const char* scenario,
                    const OriginalFn& original = SampleTexts()) {
  const TempFolder folder;
  ASSERT_OK(WriteSampleStudy(folder.path(), results, original));
  ASSERT_OK_AND_ASSIGN(const std::string dom, Browse(folder.path(), scenario));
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
  for (DocumentResult& document : undated.documents) document.time.reset();
  ClusterResult unordered = undated;
  unordered.name = "unordered";
  for (DocumentResult& document : unordered.documents) document.position = 0;
  results.push_back(unordered);
  ExpectScenario(results, "studyScenario");
}

TEST(BrowserTest, KeepsUsersTextAsText) {
  ClusterResult result = SampleResult(kMarkup, 4);
  result.group = kMarkup;
  result.notes = {{kMarkup}};
  result.documents[1].id = result.documents[1].source = kMarkup;
  result.documents[0].id = std::string("\0\x1b\uFFFF]]>", 8);
  ExpectScenario(
      {result, ClusterResult::Failed("b", absl::InternalError(kMarkup))},
      "markupScenario", [](const DocumentResult& document) {
        Original original =
            SampleOriginal(document, std::string(kMarkup) + " ");
        if (document.position == 2) original.extra[kMarkup] = kMarkup;
        return original;
      });
}

}  // namespace
}  // namespace docdyn
