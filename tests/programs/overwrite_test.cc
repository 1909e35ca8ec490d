// What the commands do to the files around --out, whatever goes wrong.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/programs/process.h"

namespace docdyn {
namespace {

using std::filesystem::perms;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kRunAgain[] = "run new.csv --out out --overwrite";
constexpr const char* kFileCommands[] = {
    "distances old.csv --out file",
    "tree out --cluster fire --out file",
    "model old.csv --cluster fire --out file",
    "report out --cluster fire --out file",
    "export svg out --cluster fire --out file",
    "export phylip out --cluster fire --out file"};

class OverwriteTest : public ProgramsTest {
 protected:
  using Digests = std::map<std::string, std::string>;

  void SetUp() override {
    const std::string fire =
        "cluster,id,time,text\n"
        "fire,a,2020,a fire broke out\n"
        "fire,b,2021,a large fire broke out\n";
    home_.Write("old.csv", fire + "flood,a,2020,a river\nflood,b,2021,rose\n");
    home_.Write("new.csv", fire + "storm,a,2020,a wind\nstorm,b,2021,blew\n");
    ASSERT_EQ(Run("run old.csv --out out"), 0) << output_;
  }

  int Run(const std::string& command) {
    return Docdyn(absl::StrSplit(command, ' '));
  }

  int RunOnOddDisk(const char* setting, int value, const std::string& command) {
    const OddDisk disk(setting, value);
    return Run(command);
  }

  // What a user sees in a folder.
  Digests Visible(const Path& folder) const {
    Digests digests = FolderDigests(At(folder));
    std::erase_if(digests, [](auto& file) { return file.first[0] == '.'; });
    return digests;
  }

  // Expects a failure that says `cause`, and changes nothing in `folder`.
  void ExpectRefusal(const std::string& command, const std::string& cause,
                     const Path& folder = "out") {
    const Digests before = Visible(folder);
    EXPECT_EQ(Run(command), 1) << command;
    EXPECT_THAT(output_, HasSubstr(cause)) << command;
    EXPECT_EQ(Visible(folder), before) << command;
  }

  perms ModeOf(const Path& path) const {
    return status(At(path)).permissions();
  }
};

TEST_F(OverwriteTest, ReplacesAllEarlierResultsAndNothingElse) {
  ExpectRefusal("run new.csv --out out", "--overwrite");
  ASSERT_EQ(Run("run new.csv --out fresh --methods oov"), 0);
  for (const Path folder : {"out", "fresh"}) {
    home_.Write(folder / "groups.tsv", "cluster\tgroup\n");
    home_.Write(folder / "trees/edited.nwk", "(a,b);");
  }
  ASSERT_EQ(Run("run new.csv --out out --overwrite --methods oov"), 0);
  EXPECT_EQ(FolderDigests(At("out")), FolderDigests(At("fresh")));
}

TEST_F(OverwriteTest, ReplacesResultsOfTheFirstVersion) {
  copy(SourceFolder() /
           "tests/coordinator/format1/jobs/2831854d70c65776/results",
       At("first"), std::filesystem::copy_options::recursive);
  ASSERT_EQ(Run("run new.csv --out fresh --methods oov"), 0);
  home_.Write("first/groups.tsv", "cluster\tgroup\n");
  home_.Write("fresh/groups.tsv", "cluster\tgroup\n");
  ASSERT_EQ(Run("run new.csv --out first --overwrite --methods oov"), 0)
      << output_;
  EXPECT_EQ(FolderDigests(At("first")), FolderDigests(At("fresh")));
  EXPECT_FALSE(exists(At("first/trees")));
  home_.Write("damaged/results.h5", "damaged");
  ExpectRefusal("run new.csv --out damaged --overwrite", "cannot tell which",
                "damaged");
}

TEST_F(OverwriteTest, AFolderEmptiedByHandNeedsNoFlag) {
  for (const auto& [name, digest] : Visible("out")) remove(At("out") / name);
  remove(At("out/trees"));
  EXPECT_EQ(Run("run new.csv --out out"), 0) << output_;
}

TEST_F(OverwriteTest, SparesWhatTheCommandReads) {
  home_.Write("list.csv", "path\nout/timeline.tsv\n");
  home_.Write("t.txt", "(a:1,b:1);\n");
  create_symlink(At("out/timeline.tsv"), At("link.txt"));
  for (const char* command :
       {"run out/report.html --input-format text --out out",
        "run list.csv --out out", "run link.txt --out out",
        "tree out --out out/results.h5", "report out --out out/results.h5",
        "export svg out/results.h5 --out out/results.h5",
        "model out/trees --out out/trees/fire.nwk",
        "distances out/trees --out out/trees/fire.nwk",
        "report out --cluster fire --input t.txt --out t.txt"}) {
    ExpectRefusal(absl::StrCat(command, " --overwrite"), "is an input");
  }
  home_.Write("in/report.html", "the only copy");
  home_.Write("in/list.csv", "path,time\nreport.html,2001\n");
  ExpectRefusal("run in/list.csv --out in --overwrite", "is in the way", "in");
}

TEST_F(OverwriteTest, SparesAResultThatWasChangedOrReplaced) {
  home_.Write("out/summary.tsv", *ReadFile(At("out/summary.tsv")) + "a note");
  ExpectRefusal(kRunAgain, "summary.tsv\" is not as docdyn wrote it");
  remove(At("out/summary.tsv"));
  home_.Write("out/summary.tsv/notes.txt", "mine");
  ExpectRefusal(kRunAgain, "summary.tsv\" is not as docdyn wrote it");
  remove(At("out/.docdyn-files"));
  ExpectRefusal(kRunAgain, "summary.tsv\" is in the way");
}

TEST_F(OverwriteTest, KeepsFinishedWorkThatAUsersFileIsInTheWayOf) {
  ASSERT_EQ(Run("run old.csv --out out --overwrite --methods oov"), 0);
  home_.Write("out/trees", "mine");
  ExpectRefusal("run old.csv --out out --overwrite", "trees\" is in the way");
  const std::vector<std::string> words =
      absl::StrSplit(output_, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  ASSERT_EQ(Run("run old.csv --out fresh"), 0);
  EXPECT_EQ(FolderDigests(At(words.back())), FolderDigests(At("fresh")));
}

TEST_F(OverwriteTest, ReplacesALoneFileOnlyIfItIsOfItsOwnKinds) {
  for (const std::string command : kFileCommands) {
    home_.Write("file", "(a note) to keep: it is mine\n");
    ExpectRefusal(command + " --overwrite", "not a file that docdyn wrote", "");
    remove(At("file"));
    ASSERT_EQ(Run(command), 0) << output_;
    ExpectRefusal(command, "add --overwrite", "");
    permissions(At("file"), perms(0600));
    EXPECT_EQ(Run(command + " --overwrite"), 0) << output_;
    EXPECT_EQ(ModeOf("file"), perms(0600)) << command;
  }
  home_.Write("file.tsv", "my\ttable\n");
  ExpectRefusal("export newick out --cluster fire --out file --overwrite",
                "file.tsv\" is not a file that docdyn wrote", "");
}

TEST_F(OverwriteTest, NeverWidensPermissions) {
  permissions(At("out/report.html"), perms(0600));
  permissions(At("out/results.h5"), perms(0400));
  permissions(At("out/trees"), perms(0700));
  const perms usual = ModeOf("out/timeline.tsv");
  ASSERT_EQ(Run(kRunAgain), 0) << output_;
  EXPECT_EQ(ModeOf("out/report.html"), perms(0600));
  EXPECT_EQ(ModeOf("out/trees"), perms(0700));
  EXPECT_EQ(ModeOf("out/trees/storm.nwk"), perms(0400));
  EXPECT_EQ(ModeOf("out/timeline.tsv"), usual);
}

TEST_F(OverwriteTest, KeepsAGroupAndAnAccessList) {
  // As `setfacl -m u::rw,u:7:r,g::-,m::r,o::-` writes it.
  const std::string list(
      "\2\0\0\0\1\0\6\0\xff\xff\xff\xff\2\0\4\0\7\0\0\0\4\0\0\0\xff\xff\xff\xff"
      "\x10\0\4\0\xff\xff\xff\xff\x20\0\0\0\xff\xff\xff\xff",
      44);
  constexpr char kName[] = "system.posix_acl_access";
  const Path page = At("out/report.html");
  if (chown(page.c_str(), -1, 7) != 0 ||
      setxattr(page.c_str(), kName, list.data(), list.size(), 0) != 0) {
    GTEST_SKIP() << "needs root, and a disk with access lists";
  }
  ASSERT_EQ(Run(kRunAgain), 0) << output_;
  std::string kept(list.size(), ' ');
  getxattr(page.c_str(), kName, kept.data(), kept.size());
  EXPECT_EQ(kept, list);
  struct stat facts{};
  ASSERT_EQ(stat(page.c_str(), &facts), 0);
  EXPECT_EQ(facts.st_gid, 7);
}

TEST_F(OverwriteTest, AKillAtAnyStepLeavesANoticeAndAWayBack) {
  const Digests before = Visible("out");
  int step = 1;
  for (; RunOnOddDisk("ODD_DISK_KILL_AT", step, kRunAgain) == -SIGKILL;
       ++step) {
    if (Visible("out") == before) continue;
    EXPECT_TRUE(exists(At("out/RESULTS-INCOMPLETE/README.txt"))) << step;
    // The way back is killed too, halfway.
    RunOnOddDisk("ODD_DISK_KILL_AT", 1 + step / 2, "run new.csv --out out");
    EXPECT_EQ(Run("run new.csv --out out"), 1);
    ASSERT_EQ(Visible("out"), before) << step;
  }
  EXPECT_GT(step, 2 * before.size());
  ASSERT_EQ(Run("run new.csv --out fresh"), 0);
  EXPECT_EQ(FolderDigests(At("out")), FolderDigests(At("fresh")));
}

TEST_F(OverwriteTest, AFailureAtAnyStepLeavesTheEarlierResults) {
  const Digests before = Visible("out");
  int step = 1;
  for (; RunOnOddDisk("ODD_DISK_FAIL_AT", step, kRunAgain) != 0; step += 3) {
    ASSERT_THAT(output_, HasSubstr("Input/output error"));
    ASSERT_EQ(Visible("out"), before) << step;
  }
  EXPECT_GT(step, 2 * before.size());
}

TEST_F(OverwriteTest, AnExportNeverPassesOffAnotherTreesLabels) {
  const std::string command = "export newick out --out two/t --cluster ";
  ASSERT_OK(MakeFolder(At("two")));
  ASSERT_EQ(Run(command + "fire"), 0);
  const Digests before = Visible("two");
  for (int step = 1; RunOnOddDisk("ODD_DISK_KILL_AT", step,
                                  command + "flood --overwrite") == -SIGKILL;
       ++step) {
    EXPECT_TRUE(Visible("two") == before || exists(At("two/t-INCOMPLETE")));
    EXPECT_EQ(Run(command + "flood"), 1);
    ASSERT_EQ(Visible("two"), before) << step;
  }
  EXPECT_NE(Visible("two"), before);
  EXPECT_EQ(ListFolder(At("two"))->size(), 2);
}

TEST_F(OverwriteTest, AKilledDryRunLeavesNothing) {
  ASSERT_OK(MakeFolder(At("temporary")));
  ASSERT_EQ(mkfifo(At("pipe.jsonl").c_str(), 0600), 0);
  for (const char* command :
       {"docdyn run pipe.jsonl --dry-run",
        "docdyn run pipe.jsonl --dry-run --out temporary/out"}) {
    const Variable folder("TMPDIR", At("temporary"));
    auto run = Start(absl::StrSplit(command, ' '));
    ASSERT_OK_AND_ASSIGN(const File pipe,
                         File::Open(At("pipe.jsonl"), O_WRONLY));
    run.reset();
    EXPECT_THAT(*ListFolder(At("temporary")), IsEmpty());
  }
}

TEST_F(OverwriteTest, NothingStaysBehindOnNfsOrWithoutLocks) {
  for (const auto& [setting, value] :
       {std::pair("ODD_DISK_NFS", 1), std::pair("ODD_DISK_NO_LOCKS", ENOSYS)}) {
    EXPECT_EQ(RunOnOddDisk(setting, value, kRunAgain), 0) << output_;
    EXPECT_FALSE(exists(At("out/.docdyn-partial"))) << setting;
  }
}

TEST_F(OverwriteTest, WithoutLocksTheLaterOfTwoCommandsWins) {
  const OddDisk disk("ODD_DISK_NO_LOCKS", ENOSYS);
  ASSERT_EQ(mkfifo(At("pipe.csv").c_str(), 0600), 0);
  const auto first =
      Start({"docdyn", "run", "pipe.csv", "--out", "out", "--overwrite"});
  {
    ASSERT_OK_AND_ASSIGN(const File pipe, File::Open(At("pipe.csv"), O_WRONLY));
    ASSERT_EQ(Run(kRunAgain), 0) << output_;
    ASSERT_OK(pipe.Write(*ReadFile(At("old.csv"))));
  }
  EXPECT_EQ(first->Wait(), 1);
  ASSERT_EQ(Run("run new.csv --out fresh"), 0);
  EXPECT_EQ(FolderDigests(At("out")), FolderDigests(At("fresh")));
}

}  // namespace
}  // namespace docdyn
