#include "engine/document_store.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/digest.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"

namespace docdyn {
namespace {

// A record's value is the text, and its key the rest of the message, so that
// the text is never encoded or checked again.
absl::StatusOr<v1::Document> ParseRecord(RecordLog::OwnedRecord record) {
  v1::Document document;
  if (!document.ParseFromString(record.key)) {
    return absl::DataLossError("a stored document cannot be read");
  }
  document.set_text(std::move(record.value));
  return document;
}

std::string RecordKey(v1::Document& document) {
  std::string text;
  text.swap(*document.mutable_text());
  std::string key = document.SerializeAsString();
  text.swap(*document.mutable_text());
  return key;
}

absl::Status RepeatedId(const v1::Document& first, const v1::Document& second) {
  return absl::InvalidArgumentError(
      absl::StrCat(second.origin(), ": the id ", Quoted(second.id()),
                   " is used twice in ", "cluster ", Quoted(second.cluster()),
                   "; it is also at ", first.origin()));
}

}  // namespace

absl::StatusOr<std::unique_ptr<DocumentStore>> DocumentStore::Open(
    const Path& path, const UploadLimits& limits, RecordLog::OnDamage on_damage,
    const std::stop_token& stop) {
  auto store = absl::WrapUnique(new DocumentStore(limits));
  const auto index = [&](RecordLog::OwnedRecord record,
                         RecordLog::Place place) -> absl::Status {
    ASSIGN_OR_RETURN(const auto document, ParseRecord(std::move(record)));
    store->Index(document, place);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(store->log_, RecordLog::Open(path, on_damage, index, stop));
  return store;
}

absl::Status DocumentStore::Append(uint64_t first_index,
                                   DocumentMessages documents) {
  if (first_index > size()) {
    return absl::OutOfRangeError(
        absl::StrCat("the job has ", size(), " documents, so the upload cannot",
                     " go on from document ", first_index + 1));
  }
  std::vector<v1::Document*> fresh;
  for (uint64_t index = first_index; v1::Document & document : documents) {
    RETURN_IF_ERROR(Normalize(document, index));
    if (index < size()) {
      RETURN_IF_ERROR(CheckSame(document, index));
    } else {
      fresh.push_back(&document);
    }
    ++index;
  }
  RETURN_IF_ERROR(CheckLimits(fresh));
  RETURN_IF_ERROR(CheckIds(fresh));
  return Write(fresh);
}

absl::StatusOr<DocumentMessages> DocumentStore::Load(
    absl::Span<const uint32_t> numbers) const {
  DocumentMessages documents;
  for (const uint32_t number : numbers) {
    StopIfRequested();
    v1::Document& document = *documents.Add();
    ASSIGN_OR_RETURN(document, Read(number));
    document.clear_extra();
  }
  return documents;
}

absl::StatusOr<Original> DocumentStore::ReadOriginal(uint32_t number) const {
  ASSIGN_OR_RETURN(v1::Document document, Read(number));
  return Original{std::move(*document.mutable_text()),
                  {document.extra().begin(), document.extra().end()}};
}

void DocumentStore::AddToCluster(uint32_t number, ClusterIndex& cluster) const {
  const RecordLog::Place place = places_[number];
  ClusterSize& size = cluster.size;
  cluster.documents.push_back(number);
  cluster.extra_bytes += extra_bytes_[number];
  ++size.documents;
  size.text_bytes += place.value_size;
  size.words += words_[number];
  size.longest_text_words =
      std::max<uint64_t>(size.longest_text_words, words_[number]);
  size.label_bytes += place.key_size - extra_bytes_[number];
}

uint64_t DocumentStore::MemoryBytes(size_t more_documents) const {
  // With the room that the containers keep spare, or need in order to grow.
  constexpr uint64_t kDocumentBytes = 120;
  constexpr uint64_t kClusterBytes = 250;
  return kDocumentBytes * (size() + more_documents) +
         kClusterBytes * (clusters_.size() + more_documents) +
         cluster_name_bytes_;
}

void DocumentStore::Describe(v1::Job& job) const {
  job.set_document_count(size());
  job.set_cluster_count(clusters_.size());
  job.set_input_digest(digest());
}

DocumentStore::IdKey DocumentStore::KeyOf(const v1::Document& document) {
  return {Checksum(document.id(), Checksum(document.cluster(), 0)),
          Checksum(document.id(), Checksum(document.cluster(), 1))};
}

absl::StatusOr<v1::Document> DocumentStore::Read(uint32_t index) const {
  ASSIGN_OR_RETURN(RecordLog::OwnedRecord record, log_->Read(places_[index]));
  return ParseRecord(std::move(record));
}

absl::Status DocumentStore::CheckSame(const v1::Document& document,
                                      uint32_t index) const {
  ASSIGN_OR_RETURN(const v1::Document stored, Read(index));
  InputDigest before;
  InputDigest now;
  before.Add(stored);
  now.Add(document);
  if (before == now) return absl::OkStatus();
  return absl::AlreadyExistsError(absl::StrCat(
      document.origin(), ": the job already has another document in place ",
      index + 1));
}

absl::Status DocumentStore::CheckIds(NewDocuments documents) const {
  absl::flat_hash_map<IdKey, const v1::Document*> seen;
  for (const v1::Document* document : documents) {
    const IdKey key = KeyOf(*document);
    if (const auto stored = by_id_.find(key); stored != by_id_.end()) {
      ASSIGN_OR_RETURN(const v1::Document first, Read(stored->second));
      return RepeatedId(first, *document);
    }
    if (const auto [first, added] = seen.emplace(key, document); !added) {
      return RepeatedId(*first->second, *document);
    }
  }
  return absl::OkStatus();
}

absl::Status DocumentStore::CheckLimits(NewDocuments documents) const {
  uint64_t bytes = bytes_;
  absl::flat_hash_set<absl::string_view> new_fields;
  for (const v1::Document* document : documents) {
    bytes += document->ByteSizeLong();
    for (const auto& [field, value] : document->extra()) {
      if (!extra_fields_.contains(field)) new_fields.insert(field);
    }
  }
  const auto refuse = [](const absl::AlphaNum& needed,
                         const absl::AlphaNum& limit, absl::string_view what) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the job has at least ", needed, " ", what,
                     ", and the limit is ", limit));
  };
  if (const size_t count = size() + documents.size();
      count > limits_.documents) {
    return refuse(count, limits_.documents, "documents");
  }
  if (bytes > limits_.bytes) {
    return refuse(FormatBytes(bytes), FormatBytes(limits_.bytes),
                  "of documents");
  }
  if (const size_t count = extra_fields_.size() + new_fields.size();
      count > limits_.extra_fields) {
    return refuse(count, limits_.extra_fields, "different extra fields");
  }
  return absl::OkStatus();
}

absl::Status DocumentStore::Write(NewDocuments documents) {
  std::vector<std::string> keys(documents.size());
  std::vector<RecordLog::Record> records(documents.size());
  for (size_t index = 0; index < documents.size(); ++index) {
    keys[index] = RecordKey(*documents[index]);
    records[index] = {keys[index], documents[index]->text()};
  }
  ASSIGN_OR_RETURN(const auto places, log_->Append(records));
  for (size_t index = 0; index < documents.size(); ++index) {
    Index(*documents[index], places[index]);
  }
  return absl::OkStatus();
}

void DocumentStore::Index(const v1::Document& document,
                          RecordLog::Place place) {
  by_id_.emplace(KeyOf(document), size());
  words_.push_back(ClusterSize::CountWords(document.text()));
  uint32_t& extra_bytes = extra_bytes_.emplace_back();
  for (const auto& [field, value] : document.extra()) {
    extra_fields_.insert(field);
    extra_bytes += field.size() + value.size();
  }
  digest_.Add(document);
  bytes_ += place.key_size + place.value_size;
  places_.push_back(place);
  const auto [cluster, added] = clusters_.try_emplace(document.cluster());
  if (added) cluster_name_bytes_ += document.cluster().size();
  AddToCluster(size() - 1, cluster->second);
}

}  // namespace docdyn
