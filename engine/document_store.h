#ifndef DOCDYN_ENGINE_DOCUMENT_STORE_H_
#define DOCDYN_ENGINE_DOCUMENT_STORE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/stage.h"
#include "core/base/file.h"
#include "core/table/tables.h"
#include "engine/messages.h"
#include "engine/record_log.h"

namespace docdyn {

// How much one job may be given.
struct UploadLimits {
  uint64_t documents = 20'000'000;
  uint64_t bytes = 100'000'000'000;
  // Each becomes a column of the timeline.
  size_t extra_fields = 1000;
};

// A job's documents. They lie in a log, and memory holds only an index of about
// 60 bytes for each. The const methods may run beside each other.
class DocumentStore {
 public:
  struct ClusterIndex {
    std::vector<uint32_t> documents;  // Their numbers in the store.
    ClusterSize size;
    uint64_t extra_bytes = 0;  // Of their extra fields.
    std::string label;         // If the cluster was found.
  };
  using Clusters = absl::btree_map<std::string, ClusterIndex>;

  // An upload is cut off at any damage, so that the rest can be sent again.
  static absl::StatusOr<std::unique_ptr<DocumentStore>> Open(
      const Path& path, const UploadLimits& limits,
      RecordLog::OnDamage on_damage = RecordLog::OnDamage::kCutOff,
      const std::stop_token& stop = {});

  // Does what JobService.AppendDocuments promises.
  absl::Status Append(uint64_t first_index, DocumentMessages documents);

  // Documents by their numbers, without their extra fields.
  absl::StatusOr<DocumentMessages> Load(
      absl::Span<const uint32_t> numbers) const;
  absl::StatusOr<Original> ReadOriginal(uint32_t number) const;
  // About what Load gives for one.
  uint64_t LoadedBytes(uint32_t number) const {
    const RecordLog::Place place = places_[number];
    return uint64_t{place.value_size} + place.key_size - extra_bytes_[number];
  }

  // Counts a document into a cluster, which need not be the one that it names.
  void AddToCluster(uint32_t number, ClusterIndex& cluster) const;

  // The most memory that it would take with so many more documents.
  uint64_t MemoryBytes(size_t more_documents) const;

  // Sets the job's counts and input digest.
  void Describe(v1::Job& job) const;

  const RecordLog& log() const { return *log_; }
  size_t size() const { return places_.size(); }
  const Clusters& clusters() const { return clusters_; }
  const absl::btree_set<std::string>& extra_fields() const {
    return extra_fields_;
  }
  std::string digest() const { return digest_.ToString(); }

 private:
  // Stands for a cluster's name and an id in it.
  using IdKey = std::array<uint64_t, 2>;
  using NewDocuments = absl::Span<v1::Document* const>;

  explicit DocumentStore(const UploadLimits& limits) : limits_(limits) {}

  static IdKey KeyOf(const v1::Document& document);
  absl::StatusOr<v1::Document> Read(uint32_t index) const;
  absl::Status CheckSame(const v1::Document& document, uint32_t index) const;
  absl::Status CheckIds(NewDocuments documents) const;
  absl::Status CheckLimits(NewDocuments documents) const;
  absl::Status Write(NewDocuments documents);
  void Index(const v1::Document& document, RecordLog::Place place);

  const UploadLimits limits_;
  std::optional<RecordLog> log_;
  std::vector<RecordLog::Place> places_;
  // Likewise for each document.
  std::vector<uint32_t> words_;
  std::vector<uint32_t> extra_bytes_;
  absl::flat_hash_map<IdKey, uint32_t> by_id_;
  Clusters clusters_;
  absl::btree_set<std::string> extra_fields_;
  InputDigest digest_;
  uint64_t bytes_ = 0;
  uint64_t cluster_name_bytes_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_DOCUMENT_STORE_H_
