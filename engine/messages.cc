#include "engine/messages.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "core/base/digest.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/grouping/clusters.h"

namespace docdyn {
namespace {

// The fields that say what a document is, besides its text and root mark.
std::vector<absl::string_view> Labels(const v1::Document& document) {
  std::vector<absl::string_view> labels = {document.cluster(), document.id(),
                                           document.time(), document.source(),
                                           document.group()};
  const std::map<absl::string_view, absl::string_view> sorted(
      document.extra().begin(), document.extra().end());
  for (const auto& [key, value] : sorted) {
    labels.push_back(key);
    labels.push_back(value);
  }
  return labels;
}

absl::StatusOr<Document> ParseDocument(v1::Document message) {
  Document document = {
      .cluster = std::move(*message.mutable_cluster()),
      .group = message.group(),
      .metadata = {.id = std::move(*message.mutable_id()),
                   .source = message.source(),
                   .extra = {message.extra().begin(), message.extra().end()}},
      .root = message.root(),
      .text = std::move(*message.mutable_text()),
      .origin = std::move(*message.mutable_origin())};
  if (!message.time().empty()) {
    const absl::StatusOr<Timestamp> time = ParseTimestamp(message.time());
    if (!time.ok()) return WithContext(time.status(), document.origin);
    document.metadata.time = *time;
  }
  return document;
}

}  // namespace

v1::Document ToProto(Document document) {
  Metadata& metadata = document.metadata;
  v1::Document message;
  message.set_text(std::move(document.text));
  message.set_id(std::move(metadata.id));
  message.set_cluster(std::move(document.cluster));
  if (metadata.time) message.set_time(FormatTimestamp(*metadata.time));
  message.set_source(std::move(metadata.source));
  message.set_root(document.root);
  message.set_group(std::move(document.group));
  message.mutable_extra()->insert(metadata.extra.begin(), metadata.extra.end());
  message.set_origin(std::move(document.origin));
  return message;
}

absl::StatusOr<Cluster> FromProto(std::string name,
                                  DocumentMessages documents) {
  Cluster cluster = {.name = std::move(name)};
  cluster.documents.reserve(documents.size());
  for (v1::Document& message : documents) {
    ASSIGN_OR_RETURN(cluster.documents.emplace_back(),
                     ParseDocument(std::move(message)));
  }
  return cluster;
}

absl::Status Normalize(v1::Document& document, uint64_t index) {
  if (document.id().empty()) document.set_id(absl::StrCat(index + 1));
  if (document.cluster().empty()) document.set_cluster(kDefaultCluster);
  // An origin goes into messages, which gRPC limits to a few kilobytes.
  constexpr size_t kMaxOriginBytes = 1000;
  if (document.origin().empty() || document.origin().size() > kMaxOriginBytes) {
    document.set_origin(absl::StrCat("document ", index + 1));
  }
  ASSIGN_OR_RETURN(Document parsed, ParseDocument(std::move(document)));
  RETURN_IF_ERROR(WithContext(CheckLimits(parsed), parsed.origin));
  document = ToProto(std::move(parsed));
  return absl::OkStatus();
}

v1::Options ToProto(const AnalysisOptions& options) {
  v1::Options message;
  for (const Method method : options.methods) {
    message.add_methods(MethodName(method));
  }
  message.set_distances_only(options.distances_only());
  message.set_tokenizer(std::string(TokenizerName(options.tokenizer)));
  message.set_normalize(options.normalize);
  message.set_trace(options.trace);
  message.set_power(options.fit.power);
  message.set_seed(options.fit.seed);
  message.set_effort(options.fit.effort);
  message.set_find_clusters(options.find_clusters);
  if (options.find_clusters) message.set_granularity(options.granularity);
  message.set_support(options.support);
  return message;
}

absl::StatusOr<AnalysisOptions> FromProto(const v1::Options& options) {
  AnalysisOptions parsed = {.normalize = options.normalize(),
                            .trace = options.trace()};
  if (!options.distances_only()) {
    ASSIGN_OR_RETURN(parsed.methods,
                     ParseMethods(std::vector<std::string>(
                         options.methods().begin(), options.methods().end())));
  } else if (!options.methods().empty()) {
    return absl::InvalidArgumentError(
        "methods cannot be given with distances_only");
  }
  if (!options.tokenizer().empty()) {
    ASSIGN_OR_RETURN(parsed.tokenizer, ParseTokenizer(options.tokenizer()));
  }
  if (options.has_power()) parsed.fit.power = options.power();
  if (options.has_seed()) parsed.fit.seed = options.seed();
  if (options.has_effort()) parsed.fit.effort = options.effort();
  RETURN_IF_ERROR(CheckFitOptions(parsed.fit));
  parsed.find_clusters = options.find_clusters();
  if (options.has_granularity()) {
    if (!parsed.find_clusters) {
      return absl::InvalidArgumentError("granularity needs find_clusters");
    }
    parsed.granularity = options.granularity();
    RETURN_IF_ERROR(CheckGranularity(parsed.granularity));
  }
  parsed.support = options.support();
  if (parsed.support > AnalysisOptions::kMostSupport) {
    return absl::InvalidArgumentError(absl::StrCat(
        "support is at most ", AnalysisOptions::kMostSupport, " resamplings"));
  }
  if (parsed.support > 0 && !parsed.fits_trees()) {
    return absl::InvalidArgumentError(
        "support is of a tree's branches, so the methods must include tree or "
        "tree-summN");
  }
  return parsed;
}

v1::Error ToProto(const absl::Status& status) {
  v1::Error error;
  error.set_code(status.raw_code());
  error.set_message(std::string(status.message()));
  return error;
}

absl::Status FromProto(const v1::Error& error) {
  return {static_cast<absl::StatusCode>(error.code()), error.message()};
}

void InputDigest::Add(const v1::Document& document) {
  std::string summary = absl::StrCat(Digest(document.text()), document.root());
  for (const absl::string_view label : Labels(document)) {
    absl::StrAppend(&summary, ",", label.size(), ":", label);
  }
  for (size_t seed = 0; seed < sums_.size(); ++seed) {
    sums_[seed] += Checksum(summary, seed);
  }
}

std::string InputDigest::ToString() const {
  return absl::StrFormat("%016x%016x", sums_[0], sums_[1]);
}

}  // namespace docdyn
