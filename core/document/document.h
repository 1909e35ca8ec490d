#ifndef DOCDYN_CORE_DOCUMENT_DOCUMENT_H_
#define DOCDYN_CORE_DOCUMENT_DOCUMENT_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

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

// Texts about one event, in any order.
struct Cluster {
  std::string name;
  std::vector<Document> documents;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_DOCUMENT_H_
