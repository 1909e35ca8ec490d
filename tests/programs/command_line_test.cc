#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "client/file_receiver.h"
#include "rpc/token.h"
#include "tests/programs/process.h"

namespace docdyn {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;

class CommandLineTest : public ProgramsTest {
 protected:
  CommandLineTest() { home_.Write("in.jsonl", JsonLines(MixedStudy(9, 30))); }
};

TEST_F(CommandLineTest, RunWritesEveryFileAndPrintsATable) {
  ASSERT_EQ(Docdyn({"run", "in.jsonl", "--out", "new/out"}), 0) << output_;
  EXPECT_THAT(output_, HasSubstr("median tau"));
  EXPECT_THAT(FolderDigests(At("new/out")),
              IsSupersetOf({Key("timeline.tsv"), Key("rankings.tsv"),
                            Key("evaluation.tsv"), Key("summary.tsv"),
                            Key("results.h5"), Key("report.html")}));
  EXPECT_EQ(ListFolder(At("new/out/trees")).value().size(), 10);
  EXPECT_FALSE(exists(At("new/out/.docdyn-partial")));
}

TEST_F(CommandLineTest, TheOtherCommandsWorkFromItsFiles) {
  ASSERT_EQ(Docdyn({"distances", "in.jsonl", "--out", "d.h5"}), 0) << output_;
  EXPECT_EQ(Docdyn({"tree", "d.h5", "--cluster", "large", "--out", "t.nwk"}), 0)
      << output_;
  EXPECT_THAT(ReadFile(At("t.nwk")).value(), HasSubstr("d29"));
  EXPECT_EQ(
      Docdyn({"model", "in.jsonl", "--cluster", "large", "--out", "m.arpa"}), 0)
      << output_;
  EXPECT_THAT(ReadFile(At("m.arpa")).value(), HasSubstr("3-grams:"));
  ASSERT_EQ(Docdyn({"run", "in.jsonl", "--out", "out"}), 0) << output_;
  EXPECT_EQ(Docdyn({"report", "out", "--cluster", "large", "--out", "r.html"}),
            0)
      << output_;
  EXPECT_THAT(ReadFile(At("r.html")).value(), HasSubstr("d29"));
  EXPECT_EQ(Docdyn({"export", "phylip", "out", "--cluster", "large", "--out",
                    "d.phy"}),
            0)
      << output_;
  EXPECT_EQ(Docdyn({"tree", "d.phy", "--out", "phylip.nwk"}), 0) << output_;
  EXPECT_EQ(Docdyn({"tree", "d.phy", "--out", "absent/t.nwk"}), 1);
  EXPECT_THAT(output_, HasSubstr("cannot write into"));
}

TEST_F(CommandLineTest, WrongUsageGetsStatus2AndASuggestion) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"run", "in.jsonl", "--ouput", "out"}, "did you mean --out?"},
      {{"run", "in.jsonl", "--out", "out", "--methods", "oov,tre"},
       "did you mean tree"},
      {{"distanse", "in.jsonl"}, "did you mean distances?"},
      {{"run", "in.jsonl"}, "--out is required"},
      {{"run", "in.jsonl", "--detach"}, "--coordinator"},
      {{"run", "in.jsonl", "--out", "out", "--threads", "0"}, "--threads"},
      {{"jobs", "list", "--coordinator", "head"}, "HOST:PORT"}};
  for (const auto& [words, advice] : cases) {
    EXPECT_EQ(Docdyn(words), 2) << advice;
    EXPECT_THAT(output_, HasSubstr(advice));
  }
}

TEST_F(CommandLineTest, AFailedRunLeavesNothing) {
  home_.Write("bad.jsonl", "{\"text\": \"one\"}\n{\"text\": \n");
  EXPECT_EQ(Docdyn({"run", "bad.jsonl", "--out", "out/inner"}), 1);
  EXPECT_THAT(output_, HasSubstr("bad.jsonl line 2"));
  EXPECT_EQ(Docdyn({"run", "in.jsonl", "--out", "out", "--memory", "1MB"}), 1);
  EXPECT_THAT(output_, HasSubstr("of memory"));
  EXPECT_EQ((FullDisk(50'000), Docdyn({"run", "in.jsonl", "--out", "out"})), 1);
  EXPECT_THAT(output_, HasSubstr("cannot write"));
  EXPECT_EQ(Docdyn({"run", "in.jsonl", "--dry-run"}), 0);
  EXPECT_THAT(output_, HasSubstr("memory"));
  EXPECT_FALSE(exists(At("out")));
}

TEST_F(CommandLineTest, AFailedClusterGivesStatus1AndTheRestAreWritten) {
  home_.Write("roots.jsonl", R"({"cluster": "twice", "text": "a", "root": true}
{"cluster": "twice", "text": "b", "root": true})");
  EXPECT_EQ(Docdyn({"run", "in.jsonl", "roots.jsonl", "--out", "out"}), 1);
  EXPECT_THAT(output_, HasSubstr("1 of 11 clusters failed"));
  EXPECT_THAT(ReadFile(At("out/timeline.tsv")).value(), HasSubstr("small-8"));
}

TEST_F(CommandLineTest, AnInterruptCleansUpAndAKillIsCleanedUpAfter) {
  // The command waits for it, and opening it waits for the command.
  ASSERT_EQ(mkfifo(At("pipe.jsonl").c_str(), 0600), 0);
  for (const int signal : {SIGTERM, SIGKILL}) {
    const auto run = Start({"docdyn", "run", "pipe.jsonl", "--out", "out"});
    ASSERT_OK_AND_ASSIGN(const File pipe,
                         File::Open(At("pipe.jsonl"), O_WRONLY));
    EXPECT_EQ(Docdyn({"run", "in.jsonl", "--out", "out"}), 1);
    EXPECT_THAT(output_, HasSubstr("another command"));
    run->Signal(signal);
    EXPECT_EQ(run->Wait(), -signal);
    EXPECT_EQ(exists(At("out")), signal == SIGKILL);
  }
  EXPECT_EQ(Docdyn({"run", "in.jsonl", "--out", "out"}), 0) << output_;
}

TEST_F(CommandLineTest, AJobCanBeLeftAndFetchedLater) {
  StartCoordinator();
  setenv("DOCDYN_COORDINATOR", address_.c_str(), 1);
  ASSERT_EQ(Docdyn({"run", "in.jsonl", "--detach"}), 0) << output_;
  const std::string job(
      absl::StripAsciiWhitespace(output_.substr(output_.rfind("jobs/"))));
  const auto worker = StartWorker();
  EXPECT_EQ(Docdyn({"jobs", "watch", job}), 0) << output_;
  EXPECT_EQ(Docdyn({"jobs", "fetch", job, "--out", "remote"}), 0) << output_;
  home_.Write("mine/report.html", "mine");
  EXPECT_EQ(Docdyn({"jobs", "fetch", job, "--out", "mine", "--overwrite"}), 1);
  EXPECT_EQ(*ReadFile(At("mine/report.html")), "mine");
  EXPECT_EQ(Docdyn({"jobs", "fetch", job, "--out", "remote", "--overwrite"}),
            0);
  EXPECT_EQ(Docdyn({"jobs", "cancel", job}), 0);
  EXPECT_THAT(output_, HasSubstr("succeeded"));
  EXPECT_EQ(Docdyn({"jobs", "list"}), 0);
  EXPECT_THAT(output_, HasSubstr(job));
  EXPECT_EQ(Docdyn({"jobs", "delete", job}), 0);
  EXPECT_EQ(Docdyn({"jobs", "watch", job}), 1);
  unsetenv("DOCDYN_COORDINATOR");
  ASSERT_EQ(Docdyn({"run", "in.jsonl", "--out", "local"}), 0);
  EXPECT_EQ(FolderDigests(At("remote")), FolderDigests(At("local")));
}

TEST_F(CommandLineTest, ServersCountLogNoTokenAndStopOnSigterm) {
  StartCoordinator({"--metrics-listen", "127.0.0.1:0"});
  const auto worker = StartWorker();
  ASSERT_EQ(
      Docdyn({"run", "in.jsonl", "--out", "out", "--coordinator", address_}),
      0);
  const std::string scrape = absl::StrCat(
      "curl --noproxy '*' -sf -o ", At("metrics").string(),
      " http://127.0.0.1:", coordinator_->AwaitField("port"), "/metrics");
  ASSERT_EQ(std::system(scrape.c_str()), 0);
  const std::string metrics = ReadFile(At("metrics")).value();
  EXPECT_THAT(metrics, HasSubstr("docdyn_jobs{state=\"succeeded\"} 1\n"));
  EXPECT_THAT(metrics, HasSubstr("docdyn_workers 1\n"));
  for (Process* server : {coordinator_.get(), worker.get()}) {
    server->Signal(SIGTERM);
    EXPECT_EQ(server->Wait(), 0) << server->Output();
    for (const Role role : {Role::kClient, Role::kWorker}) {
      EXPECT_THAT(server->Output(), Not(HasSubstr(OwnToken(role).value())));
    }
  }
}

TEST(FileReceiverTest, WritesNothingOutsideItsFolder) {
  const TempFolder folder;
  v1::FileChunk chunk;
  for (const Path& name : {Path("../escaped"), Path("a/../../escaped"),
                           folder.path() / "escaped"}) {
    chunk.set_file(name);
    EXPECT_ERROR(FileReceiver(folder.path() / "in").Receive(chunk), kDataLoss,
                 "named");
  }
  EXPECT_THAT(FolderDigests(folder.path()), testing::IsEmpty());
}

}  // namespace
}  // namespace docdyn
