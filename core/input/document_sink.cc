#include "core/input/document_sink.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/digest.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/input/document_builder.h"
#include "core/input/text_stream.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

uint64_t DigestOfContents(const Document& document) {
  const Metadata& metadata = document.metadata;
  uint64_t digest = Checksum(document.text, document.root ? 1 : 0);
  digest = Checksum(metadata.source, digest);
  if (metadata.time) digest = Checksum(FormatTimestamp(*metadata.time), digest);
  for (const auto& [name, value] : metadata.extra) {
    if (name != kRowField) digest += Checksum(value);
  }
  return digest;
}

}  // namespace

DocumentSink::DocumentSink(const InputOptions& options, DocumentFn consume)
    : options_(options), consume_(consume), survey_(options) {
  for (const std::string& root : options.roots) root_was_found_[root] = false;
}

absl::Status DocumentSink::Add(Document document) {
  // These two may come from file names, which are any bytes.
  if (!IsValidUtf8(document.cluster) || !IsValidUtf8(document.metadata.id)) {
    return absl::InvalidArgumentError(
        absl::StrCat(document.origin, ": the file's name is not valid UTF-8"));
  }
  for (std::string* label : {&document.cluster, &document.group}) {
    if (!std::ranges::all_of(*label, absl::ascii_isascii))
      *label = Compose(*label);
  }
  ++count_;
  if (document.metadata.id.empty()) {
    document.metadata.id = MakeId(document);
  } else if (RepeatsEarlierRow(document)) {
    survey_.Note(
        "a row that wholly repeats an earlier one, id and all, is left out",
        document.origin);
    return absl::OkStatus();
  }
  if (const absl::Status status = CheckLimits(document); !status.ok()) {
    return {status.code(),
            absl::StrCat(document.origin, ": ", status.message(),
                         MetadataBytes(document) > kMaxMetadataBytes
                             ? "; leave some out with --ignore-column"
                             : "")};
  }
  if (options_.roots.empty()) return consume_(std::move(document));
  if (IsNamedRoot(document)) {
    document.root = true;
    rerooted_clusters_.insert(document.cluster);
  } else if (document.root) {
    marked_roots_.push_back(std::move(document));
    return absl::OkStatus();
  }
  return consume_(std::move(document));
}

absl::Status DocumentSink::Finish() {
  RETURN_IF_ERROR(survey_.Finish());
  for (const std::string& root : options_.roots) {
    if (root_was_found_[root]) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("--root: no document has the id ", Quoted(root)));
  }
  for (Document& document : marked_roots_) {
    document.root = !rerooted_clusters_.contains(document.cluster);
    RETURN_IF_ERROR(consume_(std::move(document)));
  }
  return absl::OkStatus();
}

// Ids break ties and order the output, so a row number would let the order of
// the input show. Only documents that are alike in all else are numbered.
std::string DocumentSink::MakeId(const Document& document) {
  const uint64_t digest = DigestOfContents(document);
  std::string id = absl::StrCat(absl::Hex(digest >> 16, absl::kZeroPad12));
  const uint32_t copy = ++copies_[Checksum(document.cluster, digest >> 16)];
  if (copy > 1) absl::StrAppend(&id, "-", copy);
  return id;
}

bool DocumentSink::RepeatsEarlierRow(const Document& document) {
  uint64_t digest = Checksum(document.metadata.id, DigestOfContents(document));
  digest = Checksum(document.cluster, Checksum(document.group, digest));
  return !rows_.insert(digest).second;
}

bool DocumentSink::IsNamedRoot(const Document& document) {
  const std::string& id = document.metadata.id;
  bool is_named = false;
  for (const std::string& name :
       {id, absl::StrCat(document.cluster, "/", id)}) {
    // A text file's id lacks the extension that people type.
    for (const char* extension : {"", ".txt"}) {
      const auto root = root_was_found_.find(name + extension);
      if (root != root_was_found_.end()) is_named = root->second = true;
    }
  }
  return is_named;
}

}  // namespace docdyn
