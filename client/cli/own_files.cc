#include "client/cli/own_files.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/digest.h"
#include "core/base/folder_walk.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"

namespace docdyn::cli {
namespace {

constexpr char kPageMark[] = "<title>docdyn";

// What version 0.1 wrote, with no inventory: each name, and something from the
// start of its file. New kinds of result need no line here.
constexpr std::pair<const char*, const char*> kUnlistedResults[] = {
    {"clusters.tsv", "cluster\tgroup\tdocuments\tdated\t"},
    {"comparisons.tsv", "group\tfirst\tsecond\tclusters\t"},
    {"evaluation.tsv", "cluster\tmethod\tn\ttau\t"},
    {"groups.tsv", "group\tmethod\tclusters\tmedian_tau\t"},
    {"rankings.tsv", "cluster\tmethod\tid\tscore\t"},
    {"report.html", kPageMark},
    {"sentences.tsv", "cluster\tid\tchoice\tsentence\t"},
    {"summary.tsv", "method\tclusters\tmedian_tau\t"},
    {"timeline.tsv", "cluster\tid\tposition\t"},
    {"trees.tsv", "cluster\tmethod\tfile\tsum_of_squares\t"}};

bool IsPlainFile(const Path& path) {
  std::error_code ignored;
  return is_regular_file(std::filesystem::symlink_status(path, ignored));
}

absl::StatusOr<std::string> ReadStart(const Path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  ASSIGN_OR_RETURN(const uint64_t size, file.Size());
  std::string start(std::min<uint64_t>(size, 4096), '\0');
  RETURN_IF_ERROR(file.ReadAt(0, absl::MakeSpan(start)));
  return start;
}

// A folder may come from anywhere, so its lists must not lead out of it.
bool StaysInside(const Path& name) {
  return name.is_relative() &&
         std::find(name.begin(), name.end(), "..") == name.end();
}

// The `file` column of trees.tsv, which follows the method.
absl::Status AddListedTrees(const Path& table,
                            std::vector<std::string>& names) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(table));
  absl::string_view previous;
  for (const absl::string_view cell : absl::StrSplit(text, '\t')) {
    if (absl::StartsWith(previous, "tree") &&
        absl::StartsWith(cell, "trees/") && StaysInside(std::string(cell))) {
      names.emplace_back(cell);
    }
    previous = cell;
  }
  return absl::OkStatus();
}

absl::StatusOr<Inventory> FindUnlistedResults(const Path& folder) {
  Inventory found;
  if (!IsPlainFile(folder / kResultsFileName)) return found;
  RETURN_IF_ERROR(ResultsFile::Open(folder).status());
  std::vector<std::string> names = {kResultsFileName};
  for (const auto& [name, mark] : kUnlistedResults) {
    if (!IsPlainFile(folder / name)) continue;
    ASSIGN_OR_RETURN(const std::string start, ReadStart(folder / name));
    if (!absl::StrContains(start, mark)) continue;
    names.emplace_back(name);
    if (names.back() == "trees.tsv") {
      RETURN_IF_ERROR(AddListedTrees(folder / name, names));
    }
  }
  for (const std::string& name : names) {
    if (!IsPlainFile(folder / name)) continue;
    ASSIGN_OR_RETURN(found[name], ChecksumFile(folder / name));
  }
  return found;
}

// As PHYLIP's matrices do: with a count, right-aligned on a line of its own.
bool BeginsWithCount(absl::string_view start) {
  const absl::string_view line = start.substr(0, start.find('\n'));
  uint32_t count = 0;
  return line.size() >= 5 && absl::SimpleAtoi(line, &count);
}

// As a tree does: "((a:1,", with no space outside quotes.
bool BeginsWithLeaf(absl::string_view start) {
  const size_t leaf = start.find_first_not_of('(');
  if (leaf == absl::string_view::npos) return true;
  if (start[leaf] == '\'') return leaf > 0 || absl::EndsWith(start, "';\n");
  const size_t end = start.find_first_of(":; \t\n,\"", leaf);
  return end != absl::string_view::npos &&
         (leaf > 0 ? start[end] == ':' : start.substr(end) == ";\n");
}

}  // namespace

absl::StatusOr<uint64_t> ChecksumFile(const Path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  ASSIGN_OR_RETURN(const uint64_t size, file.Size());
  uint64_t checksum = 0;
  std::string block;
  for (uint64_t offset = 0; offset < size; offset += block.size()) {
    block.resize(std::min<uint64_t>(size - offset, 1 << 18));
    RETURN_IF_ERROR(file.ReadAt(offset, absl::MakeSpan(block)));
    checksum = Checksum(block, checksum);
  }
  return checksum;
}

bool HasChecksum(const Path& path, uint64_t checksum) {
  if (!IsPlainFile(path)) return false;
  const absl::StatusOr<uint64_t> found = ChecksumFile(path);
  return found.ok() && *found == checksum;
}

absl::StatusOr<Inventory> TakeInventory(const Path& folder) {
  Inventory inventory;
  RETURN_IF_ERROR(WalkFolder(folder, [&](const Path& path) -> absl::Status {
    if (!IsPlainFile(path)) return absl::OkStatus();
    ASSIGN_OR_RETURN(inventory[path.lexically_relative(folder)],
                     ChecksumFile(path));
    return absl::OkStatus();
  }));
  return inventory;
}

absl::Status SaveInventory(const Path& folder, const Inventory& inventory) {
  std::string text;
  for (const auto& [name, checksum] : inventory) {
    absl::StrAppend(&text, checksum, "\t", name, "\n");
  }
  return WriteFile(folder / kInventoryName, text);
}

absl::StatusOr<Inventory> LoadInventory(const Path& folder) {
  const Path path = folder / kInventoryName;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  Inventory inventory;
  for (const absl::string_view line :
       absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> cells =
        absl::StrSplit(line, absl::MaxSplits('\t', 1));
    if (cells.second.empty() || !StaysInside(cells.second) ||
        !absl::SimpleAtoi(cells.first, &inventory[cells.second])) {
      return absl::DataLossError(Quoted(path.string()) + " is damaged");
    }
  }
  return inventory;
}

absl::StatusOr<Inventory> FindOwnFiles(const Path& folder) {
  const bool has_list = IsPlainFile(folder / kInventoryName);
  absl::StatusOr<Inventory> listed =
      has_list ? LoadInventory(folder) : FindUnlistedResults(folder);
  RETURN_IF_ERROR(WithContext(
      listed.status(),
      "cannot tell which files to replace, so name another folder"));
  if (!has_list) return listed;
  Inventory own;
  for (const auto& [name, checksum] : *listed) {
    const Path path = folder / name;
    if (HasChecksum(path, checksum)) {
      own[name] = checksum;
    } else if (Exists(path)) {
      return absl::AlreadyExistsError(absl::StrCat(
          Quoted(path.string()),
          " is not as docdyn wrote it; move it, or name another folder"));
    }
  }
  ASSIGN_OR_RETURN(own[kInventoryName], ChecksumFile(folder / kInventoryName));
  return own;
}

bool IsOwnKindOfFile(const Path& path) {
  const absl::StatusOr<std::string> start = ReadStart(path);
  if (!start.ok()) return false;
  if (start->starts_with("\x89HDF")) return ResultsFile::Open(path).ok();
  return start->empty() || start->starts_with("\\data\\\n") ||
         start->starts_with("label\tcolor\t") ||
         start->starts_with("<svg xmlns='") ||
         absl::StrContains(*start, kPageMark) || BeginsWithCount(*start) ||
         BeginsWithLeaf(*start);
}

}  // namespace docdyn::cli
