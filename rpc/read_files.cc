// ReadFiles: a job's files, a block at a time.

#include <fcntl.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/digest.h"
#include "core/base/folder_walk.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "rpc/result_calls.h"

namespace docdyn {
namespace {

using store::v1::ResultFiles;

// Stored checksums depend on it.
constexpr uint64_t kFileBlockBytes = 1 << 20;

uint64_t BlockCount(uint64_t size) {
  return std::max<uint64_t>(1, (size + kFileBlockBytes - 1) / kFileBlockBytes);
}

// Sends the file that `chunk` names, from its offset, counting its
// remaining_bytes down. `checksums` start with the file's own, if any are kept.
absl::Status SendFile(const Path& folder, absl::Span<const uint64_t> checksums,
                      v1::FileChunk& chunk, Sink<v1::FileChunk> send) {
  const auto damaged = [&](absl::string_view how) {
    return absl::DataLossError(
        absl::StrCat("the stored results are damaged: ", Quoted(chunk.file()),
                     " ", how, "; restore it, or run the study again"));
  };
  const auto file = File::Open(folder / chunk.file(), O_RDONLY);
  if (absl::IsNotFound(file.status())) return damaged("is missing");
  RETURN_IF_ERROR(file.status());
  ASSIGN_OR_RETURN(const uint64_t size, file->Size());
  if (size != chunk.file_size()) return damaged("has changed its size");
  const uint64_t blocks = BlockCount(size);
  for (uint64_t block = std::min(chunk.offset() / kFileBlockBytes, blocks - 1);
       block < blocks; ++block) {
    const uint64_t start = block * kFileBlockBytes;
    std::string& data = *chunk.mutable_data();
    data.resize(std::min(kFileBlockBytes, size - start));
    RETURN_IF_ERROR(file->ReadAt(start, absl::MakeSpan(data)));
    if (!checksums.empty() && Checksum(data) != checksums.at(block)) {
      return damaged("does not fit its checksum");
    }
    data.erase(0, chunk.offset() - start);
    chunk.set_remaining_bytes(chunk.remaining_bytes() - data.size());
    RETURN_IF_ERROR(send(chunk));
    chunk.set_offset(start + kFileBlockBytes);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ResultFiles> ListResultFiles(const Path& folder) {
  std::vector<std::pair<std::string, uint64_t>> found;
  RETURN_IF_ERROR(WalkFolder(folder, [&](const Path& path) {
    std::error_code error;
    const uint64_t size = std::filesystem::file_size(path, error);
    if (error == std::errc::is_a_directory) return absl::OkStatus();
    found.emplace_back(path.lexically_relative(folder), size);
    return FileError(error.value(), "measure", path);
  }));
  std::ranges::sort(found);
  ResultFiles files;
  for (auto& [name, size] : found) {
    files.add_names(std::move(name));
    files.add_sizes(size);
  }
  return files;
}

absl::Status SendFiles(const Path& folder, const ResultFiles& files,
                       const v1::ReadFilesRequest& request,
                       Sink<v1::FileChunk> send) {
  // A caller's name is only ever compared with these, and never opened.
  const auto& names = files.names();
  const std::string& start = request.start_file();
  const int first =
      start.empty() ? 0 : std::ranges::find(names, start) - names.begin();
  if (first == names.size()) {
    return absl::NotFoundError(
        absl::StrCat("the job has no file ", Quoted(start)));
  }
  if (request.offset() > files.sizes(first)) {
    return absl::OutOfRangeError(
        absl::StrCat(names[first], " has only ", files.sizes(first), " bytes"));
  }
  const int end = request.single_file() ? first + 1 : names.size();
  uint64_t bytes = 0;
  for (int file = first; file < end; ++file) bytes += files.sizes(file);

  v1::FileChunk chunk;
  chunk.set_remaining_bytes(bytes - request.offset());
  absl::Span<const uint64_t> checksums = files.checksums();
  for (int file = 0; file < end; ++file) {
    if (file >= first) {
      chunk.set_file(names[file]);
      chunk.set_file_size(files.sizes(file));
      chunk.set_offset(file == first ? request.offset() : 0);
      RETURN_IF_ERROR(SendFile(folder, checksums, chunk, send));
    }
    if (!checksums.empty()) {
      checksums = checksums.subspan(BlockCount(files.sizes(file)));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadResults(const Path& folder,
                         const v1::ReadFilesRequest& request,
                         Sink<v1::FileChunk> send) {
  ASSIGN_OR_RETURN(const ResultFiles files, ListResultFiles(folder));
  return SendFiles(folder, files, request, send);
}

}  // namespace docdyn
