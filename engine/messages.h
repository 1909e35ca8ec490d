#ifndef DOCDYN_ENGINE_MESSAGES_H_
#define DOCDYN_ENGINE_MESSAGES_H_

// A job's documents, options and errors, as messages.

#include <array>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/analysis/options.h"
#include "core/document/document.h"
#include "docdyn/v1/job.pb.h"

namespace docdyn {

using DocumentMessages = google::protobuf::RepeatedPtrField<v1::Document>;

v1::Document ToProto(Document document);
absl::StatusOr<Cluster> FromProto(std::string name, DocumentMessages documents);

// Checks a caller's document and fills in its defaults, so that equal documents
// are equal messages. `index` is its place in the job, from zero.
absl::Status Normalize(v1::Document& document, uint64_t index);

v1::Options ToProto(const AnalysisOptions& options);
// Fills in the defaults. A bad option is INVALID_ARGUMENT.
absl::StatusOr<AnalysisOptions> FromProto(const v1::Options& options);

v1::Error ToProto(const absl::Status& status);
absl::Status FromProto(const v1::Error& error);

// Names a set of normalised documents, whatever their order and origins.
class InputDigest {
 public:
  void Add(const v1::Document& document);
  std::string ToString() const;

  friend bool operator==(const InputDigest&, const InputDigest&) = default;

 private:
  std::array<uint64_t, 2> sums_ = {};
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_MESSAGES_H_
