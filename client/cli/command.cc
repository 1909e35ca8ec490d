#include "client/cli/command.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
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
  if (!exists(path, error)) return absl::OkStatus();
  const auto with_contents = [](const Path& place) {
    std::vector<Path> files = ListStudyFiles(place);
    files.push_back(place);
    return files;
  };
  const std::vector<Path> replaced = with_contents(path);
  for (const std::string& input : inputs) {
    // Two folders are the same or share no file.
    for (const Path& read : is_directory(path, error) ? std::vector<Path>{input}
                                                      : with_contents(input)) {
      for (const Path& file : replaced) {
        if (!equivalent(read, file, error)) continue;
        return absl::InvalidArgumentError(absl::StrCat(
            Quoted(read.string()), " is an input; give --out another name"));
      }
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
