#include "engine/record_log.h"

#include <algorithm>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "engine/journal.h"
#include "tests/support/study_support.h"

namespace docdyn {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

class RecordLogTest : public testing::Test {
 protected:
  RecordLog Open(RecordLog::OnDamage on_damage = RecordLog::OnDamage::kCutOff) {
    seen_.clear();
    return RecordLog::Open(path_, on_damage,
                           [&](const RecordLog::OwnedRecord& record,
                               RecordLog::Place /*place*/) {
                             seen_.push_back(record.key + "=" + record.value);
                             return absl::OkStatus();
                           })
        .value();
  }

  const TempFolder folder_;
  const Path path_ = folder_.path() / "log";
  std::vector<std::string> seen_;
};

TEST_F(RecordLogTest, ReopensAsThePrefixBeforeAnyCut) {
  ASSERT_OK_AND_ASSIGN(const auto places,
                       Open().Append({{"a", "one"}, {"", ""}, {"c", "three"}}));
  const std::string whole = ReadFile(path_).value();
  const std::vector<std::string> records = {"a=one", "="};
  for (size_t size = 0; size < whole.size(); ++size) {
    ASSERT_OK(WriteFile(path_, whole.substr(0, size)));
    ASSERT_OK(Open().Append({{"next", "record"}}));
    Open();
    std::vector<std::string> expected(
        records.begin(), records.begin() + (size >= places[1].offset) +
                             (size >= places[2].offset));
    expected.emplace_back("next=record");
    ASSERT_EQ(seen_, expected) << "cut at " << size;
  }
}

TEST_F(RecordLogTest, NeverYieldsARecordThatWasNotWritten) {
  std::mt19937 random(1);
  std::vector<std::string> written;
  std::vector<size_t> starts;
  RecordLog log = Open();
  for (int record = 0; record < 20; ++record) {
    const std::string value(random() % 50, 'a' + record);
    ASSERT_OK_AND_ASSIGN(const auto place, log.Append({{"k", value}}));
    starts.push_back(place[0].offset);
    written.push_back("k=" + value);
  }
  const std::string whole = ReadFile(path_).value();
  starts.push_back(whole.size());
  for (int round = 0; round < 500; ++round) {
    // Unsynced blocks come back as zeros, or as anything.
    std::string damaged = whole;
    const size_t start = random() % whole.size();
    const size_t end = std::min(whole.size(), start + 1 + random() % 40);
    for (size_t at = start; at < end; ++at) {
      damaged[at] = round % 2 == 0 ? '\0' : static_cast<char>(random());
    }
    ASSERT_OK(WriteFile(path_, damaged));
    Open();
    ASSERT_EQ(seen_.size() == written.size(), damaged == whole);
    ASSERT_THAT(seen_, ElementsAreArray(written.data(), seen_.size()));

    std::vector<std::string> untouched;
    for (size_t i = 0; i < written.size(); ++i) {
      const size_t size = starts[i + 1] - starts[i];
      if (damaged.substr(starts[i], size) == whole.substr(starts[i], size))
        untouched.push_back(written[i]);
    }
    untouched.emplace_back("next=record");
    ASSERT_OK(WriteFile(path_, damaged));
    ASSERT_OK(Open(RecordLog::OnDamage::kSkip).Append({{"next", "record"}}));
    Open(RecordLog::OnDamage::kSkip);
    ASSERT_EQ(seen_, untouched);
  }
}

TEST_F(RecordLogTest, AFullDiskAppendsNothing) {
  RecordLog log = Open();
  {
    const FullDisk full(40);
    EXPECT_ERROR(log.Append({{"a", "fits"}, {"b", std::string(99, 'x')}}),
                 kResourceExhausted, "cannot write");
  }
  ASSERT_OK(log.Append({{"c", "later"}}));
  Open();
  EXPECT_THAT(seen_, ElementsAre("c=later"));
}

TEST_F(RecordLogTest, NoticesDamageAfterOpening) {
  RecordLog log = Open();
  ASSERT_OK_AND_ASSIGN(const auto places, log.Append({{"a", "one"}}));
  std::string bytes = ReadFile(path_).value();
  bytes.back() ^= 1;
  ASSERT_OK(WriteFile(path_, bytes));
  EXPECT_ERROR(log.Read(places[0]), kDataLoss, "corrupt");
}

TEST(JournalTest, KeepsTheFirstValueUntilTheVersionChanges) {
  const TempFolder folder;
  const Path path = folder.path() / "journal";
  ASSERT_OK_AND_ASSIGN(auto journal, Journal::Open(path, "1"));
  journal->Put("tile", "first");
  journal->Put("tile", "second");
  journal->Close(absl::CancelledError());
  journal->Put("late", "value");

  ASSERT_OK_AND_ASSIGN(journal, Journal::Open(path, "1"));
  EXPECT_EQ(journal->Get("tile").value(), "first");
  EXPECT_FALSE(journal->Has("late"));
  ASSERT_OK_AND_ASSIGN(journal, Journal::Open(path, "2"));
  EXPECT_FALSE(journal->Has("tile"));
}

TEST(JournalTest, DamageCostsOnePartAndIsLogged) {
  const TempFolder folder;
  const Path path = folder.path() / "journal";
  const std::string value(2 * Journal::kPartBytes, 'v');
  ASSERT_OK_AND_ASSIGN(auto journal, Journal::Open(path, "1"));
  journal->Put("long", value);
  journal->Put("later", "value");
  std::string bytes = ReadFile(path).value();
  bytes[9] ^= 1;  // In the size of the version's key.
  bytes[500] ^= 1;
  ASSERT_OK(WriteFile(path, bytes));

  testing::internal::CaptureStderr();
  const auto reopened = Journal::Open(path, "1");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::HasSubstr("event=records_dropped"));
  ASSERT_OK(reopened);
  Journal& mended = **reopened;
  EXPECT_TRUE(mended.Has("later"));
  EXPECT_FALSE(mended.Has("long"));
  mended.Put({Journal::Cut("long", value).front()});
  EXPECT_TRUE(mended.Get("long").value() == value);
}

}  // namespace
}  // namespace docdyn
