#include "client/file_receiver.h"

#include <fcntl.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {

absl::Status FileReceiver::Receive(const v1::FileChunk& chunk) {
  if (!file_ || chunk.file() != name_) RETURN_IF_ERROR(Begin(chunk.file()));
  if (chunk.offset() != offset_) {
    return absl::DataLossError(
        absl::StrCat("a part of ", Quoted(name_), " came out of order"));
  }
  RETURN_IF_ERROR(file_->Write(chunk.data()));
  // Small files reach the disk together, at the end.
  if (offset_ > 0) file_->StartSync();
  offset_ += chunk.data().size();
  return absl::OkStatus();
}

absl::Status FileReceiver::Begin(const std::string& name) {
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    if (part.empty() || part[0] == '.' || absl::StrContains(part, '\0')) {
      return absl::DataLossError(
          absl::StrCat("the coordinator sent a file named ", Quoted(name)));
    }
  }
  const Path path = folder_ / name;
  RETURN_IF_ERROR(MakeFolder(path.parent_path()));
  ASSIGN_OR_RETURN(file_, File::Open(path, O_WRONLY | O_CREAT | O_TRUNC));
  name_ = name;
  offset_ = 0;
  return absl::OkStatus();
}

}  // namespace docdyn
