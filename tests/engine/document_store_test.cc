#include "engine/document_store.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "engine/study_run.h"
#include "tests/support/study_support.h"

namespace docdyn {
namespace {

class DocumentStoreTest : public testing::Test {
 protected:
  std::unique_ptr<DocumentStore> Open(const UploadLimits& limits = {}) const {
    return DocumentStore::Open(folder_.path() / "documents", limits).value();
  }
  DocumentMessages Part(size_t begin, size_t end) const {
    return Messages({documents_.begin() + begin, documents_.begin() + end});
  }

  const TempFolder folder_;
  std::vector<Document> documents_ = Rewrites("story", 6, 20);
};

TEST_F(DocumentStoreTest, AnUploadResumesFromAnyEarlierPlace) {
  ASSERT_OK(Open()->Append(0, Part(0, 4)));
  const auto store = Open();
  EXPECT_ERROR(store->Append(5, Part(5, 6)), kOutOfRange, "has 4 documents");
  EXPECT_ERROR(store->Append(2, Part(3, 6)), kAlreadyExists, "place 3");
  ASSERT_OK(store->Append(2, Part(2, 6)));
  ASSERT_OK_AND_ASSIGN(const DocumentMessages loaded,
                       store->Load(store->clusters().at("story").documents));
  ASSERT_EQ(loaded.size(), 6);
  for (int index = 0; index < loaded.size(); ++index) {
    EXPECT_EQ(loaded[index].DebugString(),
              ToProto(documents_[index]).DebugString());
  }
  EXPECT_EQ(Open()->digest(), store->digest());
}

TEST_F(DocumentStoreTest, ARepeatedIdNamesBothPlacesAndAddsNothing) {
  documents_[5].metadata.id = documents_[1].metadata.id;
  const auto store = Open();
  for (const size_t stored : {0, 3}) {
    ASSERT_OK(store->Append(0, Part(0, stored)));
    const absl::Status status = store->Append(stored, Part(stored, 6));
    EXPECT_ERROR(status, kInvalidArgument, "story line 6");
    EXPECT_ERROR(status, kInvalidArgument, "story line 2");
    EXPECT_EQ(store->size(), stored);
  }
  documents_[5].cluster = "another";
  EXPECT_OK(store->Append(3, Part(3, 6)));
}

TEST_F(DocumentStoreTest, RefusesWhatPassesALimit) {
  EXPECT_ERROR(Open({.documents = 5})->Append(0, Part(0, 6)),
               kResourceExhausted, "6 documents, and the limit is 5");
  EXPECT_ERROR(Open({.bytes = 100})->Append(0, Part(0, 6)), kResourceExhausted,
               "the limit is 100");
  documents_[0].metadata.extra = {{"a", "1"}, {"b", "2"}};
  EXPECT_ERROR(Open({.extra_fields = 1})->Append(0, Part(0, 6)),
               kResourceExhausted, "2 different extra fields");
}

TEST_F(DocumentStoreTest, AJobIsRefusedWithTheMemoryThatItNeeds) {
  const auto store = Open();
  const auto admit = [&](uint64_t memory) {
    return AdmitStudy(Engine(1, memory, Engine::Workers::kLocal), *store,
                      WithMethods({}));
  };
  EXPECT_ERROR(admit(UINT64_MAX), kInvalidArgument, "no documents");
  ASSERT_OK(store->Append(0, Part(0, 6)));
  ASSERT_OK_AND_ASSIGN(const StudyEstimate estimate, admit(UINT64_MAX));
  EXPECT_ERROR(admit(estimate.memory_bytes - 1), kResourceExhausted,
               absl::StrCat(estimate.memory_bytes, " bytes"));
  EXPECT_ERROR(admit(1), kResourceExhausted,
               "Raise --memory, use --methods walk");
}

}  // namespace
}  // namespace docdyn
