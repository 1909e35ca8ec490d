#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/output/results_file.h"
#include "engine/study_folder.h"
#include "engine/study_run.h"
#include "engine/task.h"
#include "tests/support/made_up_stories.h"
#include "tests/support/study_support.h"

namespace docdyn {
namespace {

using testing::HasSubstr;

class GroupingRunTest : public testing::Test {
 protected:
  using Row = std::map<std::string, std::string>;

  // An id is the story's name and a number. Each report is two hours after the
  // one before, from the other source.
  void AddStory(const std::string& name, const std::vector<std::string>& texts,
                const std::string& cluster = "") {
    for (size_t i = 0; i < texts.size(); ++i) {
      const Timestamp time = {absl::FromUnixSeconds(1000000007 + 7200 * i)};
      documents_.push_back({.cluster = cluster,
                            .metadata = {.id = absl::StrCat(name, "-", i),
                                         .time = time,
                                         .source = i % 2 ? "Post" : "Wire"},
                            .text = texts[i]});
    }
  }

  void AddStories(int count) {
    for (int i = 0; i < count; ++i) {
      AddStory(absl::StrCat("s", i), teller_.Story(1 + i % 5));
    }
  }

  StudySpec Spec(const std::string& name) {
    const Path folder = folder_.path() / name;
    EXPECT_OK(MakeFolder(folder));
    std::shared_ptr store =
        DocumentStore::Open(folder / "documents", {}).value();
    EXPECT_OK(store->Append(0, Messages(documents_)));
    StudySpec spec = {.documents = store,
                      .options = WithMethods({"distance"}),
                      .journal = folder / "journal",
                      .open_results = std::bind_front(MakeStudyFolder, Out())};
    spec.options.find_clusters = true;
    return spec;
  }

  Path Out() const { return folder_.path() / "results"; }

  std::vector<Row> Rows(const std::string& file) const {
    const std::vector<std::string> lines =
        absl::StrSplit(ReadFile(Out() / file).value(), '\n', absl::SkipEmpty());
    const std::vector<std::string> names = absl::StrSplit(lines[0], '\t');
    std::vector<Row> rows(lines.size() - 1);
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::vector<std::string> cells = absl::StrSplit(lines[i + 1], '\t');
      for (size_t j = 0; j < names.size(); ++j) rows[i][names[j]] = cells.at(j);
    }
    return rows;
  }

  // Does one task as a remote worker.
  bool Help() {
    Dispatcher::Worker worker(remote_.dispatcher, 1);
    const std::optional<Assignment> assignment = worker.TryNext();
    if (!assignment) return false;
    ++tasks_[assignment->task.kind()];
    if (assignment->task.kind() == crashes_on_) {
      worker.Leave(absl::UnavailableError("it crashed"));
      return true;
    }
    RunTask(*assignment, {}, [&](const wire::TaskResult& result) {
      EXPECT_OK(worker.Accept(result));
    });
    return true;
  }

  const TempFolder folder_;
  StoryTeller teller_;
  std::vector<Document> documents_;
  Engine local_{2, UINT64_MAX, Engine::Workers::kLocal};
  Engine remote_{1, UINT64_MAX};
  std::map<std::string, int> tasks_;
  std::string crashes_on_;
};

TEST_F(GroupingRunTest, EveryDocumentIsInItsStoryOrUnclustered) {
  AddStories(20);
  ASSERT_OK_AND_ASSIGN(const StudyOutcome outcome, RunStudy(local_, Spec("a")));
  EXPECT_THAT(outcome.summary,
              HasSubstr("56 documents in 16 clusters; 4 unclustered"));
  std::map<std::string, std::set<std::string>> stories;
  for (Row& row : Rows("timeline.tsv")) {
    stories[row["cluster"]].insert(row["id"].substr(0, row["id"].find('-')));
  }
  for (Row& row : Rows("clusters.tsv")) {
    ASSERT_THAT(stories[row["cluster"]], testing::SizeIs(1));
    EXPECT_EQ(row["first_document"], *stories[row["cluster"]].begin() + "-0");
    EXPECT_EQ(row["first_source"], "Wire");
    EXPECT_THAT(row["label"], testing::MatchesRegex("[a-z]{7}( [a-z]{7}){3}"));
  }
  std::vector<std::string> alone;
  for (Row& row : Rows("unclustered.tsv")) alone.push_back(row["id"]);
  EXPECT_TRUE(ResultsFile::Open(Out())->info().options.find_clusters);
  EXPECT_THAT(alone, testing::ElementsAre("s0-0", "s10-0", "s15-0", "s5-0"));
}

TEST_F(GroupingRunTest, ACorpusMayHaveNoClusters) {
  for (const char* name : {"a", "b"}) AddStory(name, {name});
  ASSERT_OK(RunStudy(local_, Spec("a")));
  EXPECT_THAT(Rows("timeline.tsv"), testing::IsEmpty());
  EXPECT_THAT(Rows("unclustered.tsv"), testing::SizeIs(2));
}

TEST_F(GroupingRunTest, ItLooksWithinEachGivenCluster) {
  const std::vector<std::string> story = teller_.Story(4);
  for (const char* paper : {"north", "south"}) {
    AddStory("shared", story, paper);
    AddStory("local", teller_.Story(3), paper);
  }
  ASSERT_OK(RunStudy(local_, Spec("a")));
  std::multiset<std::string> found;
  for (Row& row : Rows("clusters.tsv")) {
    found.insert(row["cluster"].substr(0, 7) + row["documents"]);
  }
  EXPECT_THAT(found, testing::ElementsAre("north/c3", "north/c4", "south/c3",
                                          "south/c4"));
}

TEST_F(GroupingRunTest, WorkersStopsAndInputOrderChangeNothing) {
  AddStories(10);
  for (Document& document : documents_) {
    document.text.resize(20'000, ' ');  // To make several chunks.
  }
  ASSERT_OK(RunStudy(local_, Spec("local")));
  const auto expected = FolderDigests(Out());

  std::shuffle(documents_.begin(), documents_.end(), std::mt19937(1));
  StudySpec spec = Spec("remote");
  std::stop_source stop;
  spec.help = [&] { return Help() && stop.request_stop(); };
  int runs = 0;
  do {
    ASSERT_LT(++runs, 20);
    stop = std::stop_source();
    spec.stop = stop.get_token();
  } while (!RunStudy(remote_, spec).ok());
  EXPECT_EQ(tasks_["count"], 3);
  EXPECT_EQ(tasks_["link"], 1);
  EXPECT_EQ(FolderDigests(Out()), expected);
}

TEST_F(GroupingRunTest, ATaskThatKeepsCrashingEndsTheRun) {
  AddStories(5);
  StudySpec spec = Spec("a");
  spec.help = [this] { return Help(); };
  crashes_on_ = "link";
  EXPECT_ERROR(RunStudy(remote_, spec), kAborted, "it crashed");
}

TEST_F(GroupingRunTest, TooLittleMemoryIsRefusedWithARemedy) {
  AddStory("a", std::vector<std::string>(6000, "the same"));
  StudySpec spec = Spec("a");
  const Engine tiny(1, 42'000'000, Engine::Workers::kLocal);
  EXPECT_ERROR(AdmitStudy(tiny, *spec.documents, spec.options),
               kResourceExhausted, "finding the clusters of 6000 documents");
  Engine small(1, 90'000'000, Engine::Workers::kLocal);
  EXPECT_ERROR(RunStudy(small, spec), kFailedPrecondition, "--granularity");
  spec.options.find_clusters = false;
  EXPECT_ERROR(RunStudy(small, spec), kResourceExhausted, "--find-clusters");
}

TEST_F(GroupingRunTest, WithoutTheOptionUnrelatedTextsGetANote) {
  AddStories(20);
  StudySpec spec = Spec("a");
  spec.options.find_clusters = false;
  EXPECT_THAT(RunStudy(local_, spec)->messages,
              testing::Contains(HasSubstr("--find-clusters")));
  EXPECT_FALSE(exists(Out() / "unclustered.tsv"));
}

TEST_F(GroupingRunTest, CopyingIsCountedBySource) {
  for (const int reports : {2, 4}) {
    std::vector<std::string> texts = teller_.Story(1);
    while (std::ssize(texts) < reports) {
      texts.push_back(texts.back() + teller_.Draw(teller_.NewWords(8), 8));
    }
    AddStory(absl::StrCat(reports), texts);
  }
  ASSERT_OK(RunStudy(local_, Spec("a")));
  std::vector<std::string> rows;
  for (Row& row : Rows("copying.tsv")) {
    rows.push_back(absl::StrCat(row["source"], " ", row["copied_by"], " ",
                                row["documents"], " ", row["clusters"], " ",
                                row["share"].substr(0, 4), " ",
                                row["median_hours"]));
  }
  EXPECT_THAT(
      rows, testing::ElementsAre("Wire Post 3 2 1 2", "Post Wire 1 1 0.33 2"));
}

}  // namespace
}  // namespace docdyn
