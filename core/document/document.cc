#include "core/document/document.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

template <typename Visit>
void ForEachLabel(const Document& document, Visit visit) {
  visit(document.cluster);
  visit(document.group);
  visit(document.metadata.id);
  visit(document.metadata.source);
  for (const auto& [name, value] : document.metadata.extra) {
    visit(name);
    visit(value);
  }
}

absl::Status CheckSize(absl::string_view what, size_t bytes, size_t limit) {
  if (bytes <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat(what, " ", bytes, " bytes, and the limit is ", limit));
}

}  // namespace

size_t MetadataBytes(const Document& document) {
  size_t bytes = 0;
  ForEachLabel(document,
               [&](const std::string& label) { bytes += label.size(); });
  return bytes;
}

absl::Status CheckLimits(const Document& document) {
  RETURN_IF_ERROR(
      CheckSize("its text takes", document.text.size(), kMaxTextBytes));
  RETURN_IF_ERROR(CheckSize("its fields other than the text take",
                            MetadataBytes(document), kMaxMetadataBytes));
  absl::Status status;
  ForEachLabel(document, [&](const std::string& label) {
    if (absl::StrContains(label, '\0')) {
      status.Update(absl::InvalidArgumentError(
          absl::StrCat(Quoted(label), " holds the character U+0000")));
    }
  });
  return status;
}

}  // namespace docdyn
