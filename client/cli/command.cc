#include "client/cli/command.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/method.h"
#include "core/base/message.h"
#include "core/output/study_tables.h"
#include "core/report/study_files.h"

namespace docdyn::cli {

absl::Status Destination::CheckFile() const {
  std::error_code error;
  const std::filesystem::file_status found =
      std::filesystem::status(path, error);
  if (!exists(found)) {
    const Path folder = path.has_parent_path() ? path.parent_path() : ".";
    return FileError(access(folder.c_str(), W_OK) == 0 ? 0 : errno,
                     "write into", folder);
  }
  if (!is_regular_file(found)) {
    return absl::AlreadyExistsError(absl::StrCat(
        Quoted(path.string()), " is not a plain file; name one with --out"));
  }
  if (overwrite) return absl::OkStatus();
  return absl::AlreadyExistsError(
      absl::StrCat(Quoted(path.string()),
                   " already exists; name another file, or add --overwrite"));
}

absl::Status Destination::CheckApart(
    const std::vector<std::string>& inputs) const {
  std::error_code error;
  const Path out = canonical(path, error);
  if (error) return absl::OkStatus();  // There is nothing to replace.
  std::set<Path> replaced = {out};
  for (Path& file : ListStudyFiles(out)) replaced.insert(std::move(file));
  for (const std::string& name : TableFileNames(*ParseMethods({"all"}), true)) {
    replaced.insert(out / name);
  }
  for (const std::string& input : inputs) {
    const Path place = std::filesystem::canonical(input, error);
    if (error) continue;
    std::vector<Path> read = ListStudyFiles(place);
    // Every file in a folder of documents is read.
    if (read.empty() && is_regular_file(out, error) &&
        out.native().starts_with(place.native() + "/")) {
      read.push_back(out);
    }
    read.push_back(place);
    for (const Path& file : read) {
      if (!replaced.contains(file)) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          Quoted(file.string()), " is an input; give --out another name"));
    }
  }
  return absl::OkStatus();
}

void AddDestinationFlags(CLI::App& parser, const std::string& description,
                         Destination& destination) {
  parser.add_option("--out", destination.path, description)
      ->type_name("PATH")
      ->required()
      ->check(Accepting([](const std::string& path) {
        if (!path.empty() && path != "-") return absl::OkStatus();
        return absl::InvalidArgumentError("it must name a file or folder");
      }));
  parser.add_flag("--overwrite", destination.overwrite,
                  "Replace results that are already there");
}

void AddTokenizerFlag(CLI::App& parser, Tokenizer& tokenizer) {
  parser
      .add_option_function<std::string>(
          "--tokenizer",
          [&tokenizer](const std::string& name) {
            tokenizer = *ParseTokenizer(name);
          },
          "words (the default), or whitespace for text that is already split")
      ->type_name("NAME")
      ->check(Accepting([](const std::string& name) {
        return ParseTokenizer(name).status();
      }));
}

}  // namespace docdyn::cli
