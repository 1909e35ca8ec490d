#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/tree/phylip_reader.h"
#include "core/tree/phylip_writer.h"
#include "tests/core/tree/reference.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::ElementsAre;

absl::Status AdmitAny(size_t /*rows*/, uint64_t /*bytes*/) {
  return absl::OkStatus();
}

Table EntriesOf(const LabeledMatrix& read) {
  Table table;
  std::visit(
      [&](const auto& matrix) {
        for (size_t row = 0; row < matrix.rows(); ++row) {
          table.emplace_back(matrix.Row(row), matrix.Row(row + 1));
        }
      },
      read.distances);
  return table;
}

class PhylipTest : public testing::Test {
 protected:
  absl::StatusOr<LabeledMatrix> Read(absl::string_view text,
                                     AdmitMatrixFn admit = AdmitAny) {
    return ReadPhylipMatrix(folder_.Write(absl::StrCat(++files_), text), admit);
  }

  // Each sample holds the same distances.
  void ExpectRead(absl::string_view text,
                  const std::vector<std::string>& labels) {
    SCOPED_TRACE(text);
    ASSERT_OK_AND_ASSIGN(const LabeledMatrix read, Read(text));
    EXPECT_EQ(read.labels, labels);
    EXPECT_EQ(EntriesOf(read), (Table{{0, 1, 20}, {1, 0, 300}, {20, 300, 0}}));
  }

 private:
  TempFolder folder_;
  int files_ = 0;
};

TEST_F(PhylipTest, ReadsEveryForm) {
  for (const char* text : {
           "3\na 0 1 20\nb 1 0 300\nc 20 300 0\n",
           "3\na\nb 1\nc 20 300\n",
           "3\ra 0\rb 1 0\rc 20 300 0\r",
           "3\na 1 20\nb 300\nc\n",
           "3\na 0 1 20\nb 0 300\nc 0\n",
           "3\na 0.000000\nb 1.000000 0.000000\nc 20.00000 300.0000 0.000000",
           "3\na\n 0 1\n 20\nb 1\n0\n300\nc 20 300\n 0\n",
           "\xEF\xBB\xBF 3 3\r\n\r\na\r\n  b 1 \r\nc 20 300\r\n\r\n",
           "3\na\t-0.0\t1.\t2e1\nb  1 0 +300\nc 20 3E+2 0\n",
       }) {
    ExpectRead(text, {"a", "b", "c"});
  }
}

TEST_F(PhylipTest, ReadsEveryKindOfName) {
  ExpectRead("3\nSquir Monk0 1 20\nMouse     1 0 300\nChimpanzee20 300 0\n",
             {"Squir Monk", "Mouse", "Chimpanzee"});
  ExpectRead("3\nAAAAAAAAAA0\nBBBBBBBBBB1 0\nCCCCCCCCCC20 300 0\n",
             {"AAAAAAAAAA", "BBBBBBBBBB", "CCCCCCCCCC"});
  ExpectRead("3\nText 1\nText 2    1\nText 3    20 300\n",
             {"Text 1", "Text 2", "Text 3"});
  ExpectRead("3\nreport-2024.1\nreport-2024.2 1\nreport-2024.3 20 300\n",
             {"report-2024.1", "report-2024.2", "report-2024.3"});
  ExpectRead("3\n1 0 1\n20\n2 1 0\n300\n3 20 300\n0\n", {"1", "2", "3"});
  ExpectRead("3\nThe first report\nThe second one\t1\nA third\t20\t300\n",
             {"The first report", "The second one", "A third"});
}

TEST_F(PhylipTest, TakesFloatsOnlyWhereItMust) {
  for (const auto& [value, bytes] :
       {std::pair(65535.0, 18), std::pair(65536.0, 36), std::pair(0.25, 36)}) {
    uint64_t asked = 0;
    ASSERT_OK_AND_ASSIGN(const LabeledMatrix read,
                         Read(absl::StrCat("3\na\nb 1\nc 2 ", value),
                              [&](size_t, uint64_t needed) {
                                asked = needed;
                                return absl::OkStatus();
                              }));
    EXPECT_THAT(EntriesOf(read)[1], ElementsAre(1, 0, value));
    EXPECT_EQ(asked, bytes);
  }
}

TEST_F(PhylipTest, AsksBeforeItAllocates) {
  EXPECT_ERROR(Read("90000000\na\n",
                    [](size_t rows, uint64_t) {
                      return absl::ResourceExhaustedError(absl::StrCat(rows));
                    }),
               kResourceExhausted, "90000000");
}

TEST_F(PhylipTest, ReadsTablesWithNamedRowsAndColumns) {
  for (const char* text : {
           "tool 1.0\ta\tb\tc\na\t0\t1\t20\nb\t1\t0\t300\nc\t20\t300\t0\n",
           ",A,B,C\r\n,,,\r\na,0,1.0,20\r\nb,1.0,0,300\r\nc,20,300,0.0\r\n",
           "\"a\" \"b\" \"c\"\n\"a\" 0 1 20\n\"b\" 1 0 300\n\"c\" 20 300 0\n",
           "\"\";\"a\";\"b\";\"c\"\na;0;;\nb;1,0;0;\nc;20;300;0\n",
           "   a   b   c\na  0   1  20\nb  1   0 300\nc 20 300   0\n",
       }) {
    ExpectRead(text, {"a", "b", "c"});
  }
  ExpectRead(",X1,b.c,d\n1,0,1,20\n\"b,c\",1,0,300\nd,20,300,0\n",
             {"1", "b,c", "d"});
  ExpectRead(",0,1,2\n0,0,1,20\n1,1,0,300\n2,20,300,0\n", {"0", "1", "2"});
  for (const char* text :
       {"0 1 20\n1 0 300\n20 300 0\n", ",b,a\na,0,1\nb,1,0\n"}) {
    EXPECT_ERROR(Read(text), kInvalidArgument, "the names of all its rows");
  }
}

TEST_F(PhylipTest, RoundingErrorsOnTheDiagonalAreZero) {
  ExpectRead("3\na 4e-08 1 20\nb 1 -1e-7 300\nc 20 300 0\n", {"a", "b", "c"});
}

TEST_F(PhylipTest, NamesWhatIsWrong) {
  for (const auto& [text, part] : std::vector<std::array<const char*, 2>>{
           {"", "is empty"},
           {"a,b\n0,1\n", "line 1: a PHYLIP distance file begins with"},
           {"0\n", "number of rows"},
           {"2 40\na ACGT\n", "number of rows"},
           {"2\na 0 1\nb 2 0\n",
            R"(row 2 ("b"), column 1 ("a") is 2, but row 1 ("a"), column 2)"},
           {"2\na 0 -1\nb -1 0\n",
            R"(line 2: row 1 ("a"), column 2 ("b") is "-1")"},
           {"3\na 1 NaN\nb 2\nc\n", R"(row 1 ("a"), column 3 ("c") is "NaN")"},
           {"2\na\nb inf\n", "\"inf\""},
           {"2\na\nb 1e39\n", "\"1e39\""},
           {"2\na\nb 0,5\n", "\"0,5\""},
           {"2\na 1 0.5\nb 0.5 1\n", "the diagonal must be zero"},
           {"2\na 0 1\na 1 0\n", "rows 1 and 2 are both named \"a\""},
           {"3\na 0 1 2\nb 1\nc 2 3 0\n",
            "row 2 (\"b\") has too few distances: in a square it needs 3"},
           {"3\na\nb 1\nc 2 3 4\n", "line 4: row 3 (\"c\") has too many"},
           {"3\na 0 1 2\nb 1 0 3\n", "ends after 2 of its 3 rows"},
           {"2\na\nb 1\n2\na\nb 1\n", "line 4: there is more"}}) {
    EXPECT_ERROR(Read(text), kInvalidArgument, part);
  }
}

TEST_F(PhylipTest, ReadsBackWhatIsWritten) {
  // More than a buffer of text, with numbers of every length.
  constexpr size_t kRows = 500;
  std::mt19937 random(1);
  Table table(kRows, std::vector<double>(kRows));
  for (size_t row = 0; row < kRows; ++row) {
    for (size_t column = 0; column < row; ++column) {
      table[row][column] = table[column][row] = random() >> (16 + column % 9);
    }
  }
  std::vector<std::string> labels = NumberedLabels(kRows);
  labels[0] = "a_name_of_some_length";
  const DistanceMatrix matrix = ToIntegers(table);
  std::string text;
  ASSERT_OK(WritePhylipMatrix(MatrixStream::Of(matrix), labels,
                              [&](absl::string_view piece) {
                                absl::StrAppend(&text, piece);
                                return absl::OkStatus();
                              }));
  ASSERT_OK_AND_ASSIGN(const LabeledMatrix read, Read(text));
  EXPECT_EQ(read.labels, labels);
  EXPECT_TRUE(EntriesOf(read) == table);
}

TEST_F(PhylipTest, DamagedTextIsRefusedOrCanBeFitted) {
  std::mt19937 random(2);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::string text = Mutated(
        trial % 2 == 0 ? "4\na\nb 1.5e1\nc 2 30\nd 400 5e-3\n 6\n"
                       : "3\nSquir Monk0 1 2\nb         1 0 3\nc         2 3 0",
        std::string("0129.e- \t\r\nx\xFF\0", 14), random);
    const absl::StatusOr<LabeledMatrix> read = Read(text);
    if (!read.ok()) {
      ASSERT_EQ(read.status().code(), absl::StatusCode::kInvalidArgument);
      continue;
    }
    ++accepted;
    ASSERT_OK_AND_ASSIGN(
        const FittedTree fitted,
        FitTree(read->distances, {.effort = 0.1}, IgnoreProgress));
    ASSERT_TRUE(IsWellFormed(fitted.tree, read->labels.size())) << text;
    ASSERT_TRUE(std::isfinite(fitted.quality.sum_of_squares)) << text;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace docdyn
