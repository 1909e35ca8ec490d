#include "coordinator/run_mark.h"

#include <fcntl.h>

#include <filesystem>
#include <sstream>
#include <system_error>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

uint64_t JournalBytes(const JobFolder& folder) {
  std::error_code missing;
  const uint64_t bytes = std::filesystem::file_size(folder.journal(), missing);
  return missing ? 0 : bytes;
}

}  // namespace

RunMark::Crashes RunMark::Read(const JobFolder& folder) {
  std::istringstream text(ReadFile(folder.run_mark()).value_or(""));
  Crashes crashes;
  uint64_t journal_bytes = 0;
  text >> crashes.count >> journal_bytes >> std::ws;
  if (!std::getline(text, crashes.stage) ||
      JournalBytes(folder) != journal_bytes) {
    return {};
  }
  crashes.count += !absl::StartsWith(crashes.stage, "waiting");
  return crashes;
}

absl::StatusOr<std::unique_ptr<RunMark>> RunMark::Create(
    const JobFolder& folder, int crashes) {
  ASSIGN_OR_RETURN(File file,
                   File::Open(folder.run_mark(), O_WRONLY | O_CREAT));
  return absl::WrapUnique(new RunMark(
      std::move(file), absl::StrCat(crashes, " ", JournalBytes(folder))));
}

RunMark::RunMark(File file, std::string numbers)
    : file_(std::move(file)), numbers_(std::move(numbers)) {}

RunMark::~RunMark() { RemoveAll(file_.path()).IgnoreError(); }

void RunMark::Set(absl::string_view stage) {
  if (stage == stage_) return;
  stage_ = std::string(stage);
  // Only the first line is read. It needs no sync, as no job cuts the power.
  file_.WriteAt(0, absl::StrCat(numbers_, " ", stage, "\n")).IgnoreError();
}

}  // namespace docdyn
