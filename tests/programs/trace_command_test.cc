#include <filesystem>

#include "tests/programs/process.h"

namespace docdyn {
namespace {

class TraceCommandTest : public ProgramsTest {
 protected:
  TraceCommandTest() {
    home_.Write("ferry.jsonl", R"(
{"cluster":"ferry","id":"a","source":"wire","time":"2024-03-04T07:00Z","text":"<p>A ferry ran aground off the north pier. Two sailors are\nmissing.</p>"}
{"cluster":"ferry","id":"b","source":"radio","time":"2024-03-04T08:00Z","text":"A ferry ran aground off the north pier. Five sailors are missing."}
{"cluster":"ferry","id":"c","source":"wire","time":"2024-03-04T09:00Z","text":"A ferry ran aground off the north pier. 5 sailors are missing."}
{"cluster":"other","id":"d","time":"2024","text":"The pier \u001b[31mis shut."}
)");
  }
};

TEST_F(TraceCommandTest, PrintsTheHistoryOfFactsAndPassages) {
  ASSERT_EQ(Docdyn({"run", "ferry.jsonl", "--trace", "--out", "out"}), 0)
      << output_;
  ASSERT_EQ(Docdyn({"trace", "out", "MISSING sailor"}), 0) << output_;
  EXPECT_THAT(
      output_,
      testing::StartsWith(
          "ferry, fact 1: ___ sailors are missing\n"
          "  2024-03-04T07:00:00Z wire [a]: Two (new, first to say so)\n"
          "      Two sailors are missing.\n"
          "  2024-03-04T08:00:00Z radio [b]: Five (changed, first to say so)\n"
          "      Five sailors are missing.\n"
          "  2024-03-04T09:00:00Z wire [c]: 5 (repeated)\n"
          "  Settled at 5, since 2024-03-04T08:00:00Z radio [b].\n"));
  ASSERT_EQ(Docdyn({"trace", "out", "pier", "--limit", "1"}), 0);
  EXPECT_THAT(
      output_,
      testing::AllOf(testing::HasSubstr("radio [b]: copied from wire [a]\n"),
                     testing::HasSubstr("More passages match")));
  ASSERT_EQ(Docdyn({"trace", "out/results.h5", "pier", "--cluster", "other"}),
            0);
  EXPECT_EQ(
      output_,
      "other, passage 1\n  2024 d: added\n      The pier  [31mis shut.\n\n");
  EXPECT_THAT(
      ReadFile(At("out/facts.tsv")).value(),
      testing::HasSubstr("\nferry\t1\t___ sailors are missing\tb\tFive\t5\t"));
}

TEST_F(TraceCommandTest, SaysWhyThereIsNothingToPrint) {
  ASSERT_EQ(Docdyn({"run", "ferry.jsonl", "--out", "plain"}), 0) << output_;
  EXPECT_FALSE(std::filesystem::exists(At("plain/facts.tsv")));
  EXPECT_EQ(Docdyn({"trace", "plain", "ferry"}), 1);
  EXPECT_THAT(output_, testing::HasSubstr("with --trace"));
  ASSERT_EQ(Docdyn({"run", "ferry.jsonl", "--trace", "--out", "out"}), 0);
  EXPECT_EQ(Docdyn({"trace", "out", "zebra"}), 0);
  EXPECT_THAT(output_, testing::StartsWith("No sentence has"));
  EXPECT_EQ(Docdyn({"trace", "out", "?"}), 2);
  EXPECT_EQ(Docdyn({"trace", "out", "ferry", "--cluster", "none"}), 1);
}

TEST_F(TraceCommandTest, WorkersGiveTheSameTables) {
  ASSERT_EQ(Docdyn({"run", "ferry.jsonl", "--trace", "--out", "local"}), 0);
  StartCoordinator();
  const auto worker = StartWorker();
  ASSERT_EQ(Docdyn({"run", "ferry.jsonl", "--trace", "--out", "remote",
                    "--coordinator", address_}),
            0)
      << output_;
  for (const char* name :
       {"facts.tsv", "fact_summary.tsv", "passages.tsv", "results.h5"}) {
    EXPECT_EQ(ReadFile(At("local") / name).value(),
              ReadFile(At("remote") / name).value())
        << name;
  }
}

}  // namespace
}  // namespace docdyn
