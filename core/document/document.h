#ifndef DOCDYN_CORE_DOCUMENT_DOCUMENT_H_
#define DOCDYN_CORE_DOCUMENT_DOCUMENT_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/document/timestamp.h"

namespace docdyn {

// The longest text, and the most that a document's other fields take together.
inline constexpr size_t kMaxTextBytes = 32'000'000;
inline constexpr size_t kMaxMetadataBytes = 256'000;

// The cluster of documents that name none.
inline constexpr char kDefaultCluster[] = "all";

// What is known about a document besides its text. All strings are UTF-8.
struct Metadata {
  std::string id;  // Not empty, and unique in its cluster.
  std::optional<Timestamp> time;
  std::string source;
  std::map<std::string, std::string> extra;  // Carried to the output.

  friend bool operator==(const Metadata&, const Metadata&) = default;
};

struct Document {
  std::string cluster;
  std::string group;  // A label of the cluster, such as "train"; or empty.
  Metadata metadata;
  bool root = false;
  std::string text;
  std::string origin;  // For messages, such as "corpus.jsonl line 12".
};

// The size of the cluster, group, id, source and extra fields together.
size_t MetadataBytes(const Document& document);

// RESOURCE_EXHAUSTED past the limits above. Also refuses U+0000 outside the
// text, since HDF5 would cut the string short there.
absl::Status CheckLimits(const Document& document);

// Texts about one event, in any order.
struct Cluster {
  std::string name;
  std::vector<Document> documents;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_DOCUMENT_H_
