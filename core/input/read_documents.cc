// Finds the files that the inputs stand for, and picks a reader for each.

#include "core/input/read_documents.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/file.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/input/dated_name.h"
#include "core/input/document_builder.h"
#include "core/input/document_sink.h"
#include "core/input/file_format.h"
#include "core/input/file_scope.h"
#include "core/input/markup_reader.h"
#include "core/input/tei_reader.h"
#include "core/input/text_stream.h"
#include "core/input/time_reader.h"
#include "core/input/xml_stream.h"

namespace docdyn {
namespace {

using FolderEntry = std::filesystem::directory_entry;

bool IsMeadCluster(const Path& path) { return ExtensionOf(path) == ".cluster"; }

// What Spark and Hadoop write beside their data.
bool IsJobMarker(const Path& path) {
  const std::string name = path.filename();
  std::error_code ignored;
  return name == "_SUCCESS" || name == "_temporary" ||
         name == "_spark_metadata" || absl::StartsWith(name, "_started_") ||
         absl::StartsWith(name, "_committed_") ||
         (absl::StartsWith(name, "part-") && !path.has_extension() &&
          std::filesystem::file_size(path, ignored) == 0);
}

// What people and their systems leave among documents.
bool IsClutter(const Path& path) {
  const std::string name = absl::AsciiStrToLower(path.filename().native());
  return name[0] == '.' || name.back() == '~' || name == "__macosx" ||
         name == "thumbs.db" || name == "desktop.ini" ||
         name.substr(0, name.rfind('.')) == "readme" || IsJobMarker(path);
}

// Whether a browser saved a page's pictures and scripts in `folder`, which it
// then names in its user's language.
bool HoldsPageParts(const Path& folder) {
  for (const absl::string_view suffix :
       {"_files", "-Dateien", "_fichiers", "_archivos", "_arquivos",
        "_bestanden", "_file", "-filer", "_pliki", ".files"}) {
    absl::string_view page = folder.native();
    if (!absl::ConsumeSuffix(&page, suffix)) continue;
    return IsRegularFile(absl::StrCat(page, ".html")) ||
           IsRegularFile(absl::StrCat(page, ".htm"));
  }
  return false;
}

// As when `docdyn run . --out results` is repeated.
bool HoldsResults(const Path& folder) {
  return IsRegularFile(folder / "results.h5") &&
         IsRegularFile(folder / "timeline.tsv");
}

// The results that `docdyn run FOLDER --out FOLDER` left among its inputs. Each
// line of their list has a checksum, a tab and a path.
std::vector<Path> ResultsAmongInputs(const Path& folder) {
  std::vector<Path> results;
  const Path list = folder / ".docdyn-files";
  if (!IsRegularFile(list)) return results;
  const std::string lines = ReadFile(list).value_or("");
  for (const absl::string_view line :
       absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    results.push_back(folder / std::string(line.substr(line.find('\t') + 1)));
  }
  return results;
}

std::string IdOfFile(const Path& path) {
  Path id = UnpackedName(path);
  return ExtensionOf(id) == ".txt" ? id.replace_extension() : id;
}

// Manifests first, and otherwise by name.
absl::StatusOr<std::vector<FolderEntry>> ListInputs(const Path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (!IsClutter(entry->path())) entries.push_back(*entry);
  }
  RETURN_IF_ERROR(FileError(error.value(), "list", folder));
  const auto by_name = [](const FolderEntry& a, const FolderEntry& b) {
    return a.path().native() < b.path().native();
  };
  const auto others =
      std::partition(entries.begin(), entries.end(), MayBeManifest);
  std::sort(entries.begin(), others, by_name);
  std::sort(others, entries.end(), by_name);
  return entries;
}

// Reads one of the inputs.
class InputReader {
 public:
  InputReader(Path input, const InputOptions& options, DocumentSink& sink)
      : input_(std::move(input)),
        options_(options),
        sink_(sink),
        is_folder_(input_ != "-" &&
                   std::filesystem::is_directory(input_, ignored_)),
        home_(FindHome()),
        scope_(home_, options.allowed_folders),
        name_times_(options) {}

  // `id` is for an input that is one text.
  absl::Status Read(const std::string& id) {
    if (is_folder_) return ReadFolder(input_, home_);
    return ReadFile(input_, home_, kDefaultCluster, id);
  }

 private:
  Path FindHome() {
    if (is_folder_) return std::filesystem::canonical(input_, ignored_);
    if (!IsRegularFile(input_)) return {};
    return std::filesystem::canonical(input_, ignored_).parent_path();
  }

  absl::StatusOr<TextStream> Open(const Path& path) const {
    if (options_.before_reading) RETURN_IF_ERROR(options_.before_reading(path));
    return TextStream::Open(path, options_.encoding);
  }

  // The cluster of documents that name none, in a file in `real_folder`.
  std::string DefaultCluster(const Path& real_folder) const {
    if (!is_folder_) return kDefaultCluster;
    const Path inner = real_folder.lexically_relative(home_);
    return inner == "." || *inner.begin() == ".." ? home_.filename() : inner;
  }

  absl::Status ReadFolder(const Path& folder, const Path& real_folder) {
    ASSIGN_OR_RETURN(std::vector<FolderEntry> entries, ListInputs(folder));
    if (std::ranges::any_of(entries, IsMeadCluster)) {
      std::erase_if(entries, std::not_fn(IsMeadCluster));
    }
    for (const Path& result : ResultsAmongInputs(real_folder)) {
      listed_files_.insert(result.native());
    }
    // One name may show how the others order their days and months. Any error
    // comes again when its file is read.
    for (const FolderEntry& entry : entries) {
      DateFromName(entry.path()).IgnoreError();
    }
    const std::string cluster = DefaultCluster(real_folder);
    for (const FolderEntry& entry : entries) {
      const Path name = entry.path().filename();
      Path real = real_folder / name;
      const bool is_link = entry.is_symlink(ignored_);
      if (!is_link && entry.is_directory(ignored_)) {
        if (HoldsResults(real) || HoldsPageParts(real)) continue;
        RETURN_IF_ERROR(ReadFolder(entry.path(), real));
        continue;
      }
      if (is_link || !entry.is_regular_file(ignored_)) {
        ASSIGN_OR_RETURN(real, scope_.Resolve({}, entry.path()));
      }
      if (listed_files_.contains(real.native())) continue;
      RETURN_IF_ERROR(
          ReadFile(entry.path(), real_folder, cluster, IdOfFile(name)));
    }
    return absl::OkStatus();
  }

  absl::Status ReadFile(const Path& path, const Path& real_folder,
                        std::string cluster, const std::string& id) {
    ASSIGN_OR_RETURN(TextStream stream, Open(path));
    const bool is_mead = IsMeadCluster(path);
    if (is_mead || options_.cluster_per_file) {
      cluster = UnpackedName(path).stem();
    }
    if (is_mead) return ReadMead(stream, real_folder, cluster);
    if (const RecordReader read = FindReader(stream, is_folder_, options_)) {
      return ReadRecords(stream, read, real_folder, cluster);
    }
    Document document = {
        .cluster = cluster, .metadata = {.id = id}, .origin = stream.name()};
    ASSIGN_OR_RETURN(document.metadata.time, DateFromName(path));
    ASSIGN_OR_RETURN(document.text, stream.ReadAll());
    return sink_.Add(std::move(document));
  }

  absl::StatusOr<std::optional<Timestamp>> DateFromName(const Path& path) {
    const std::string written = TimeInFileName(path, options_);
    if (written.empty()) return std::nullopt;
    const absl::StatusOr<Timestamp> time = name_times_.Read(written);
    RETURN_IF_ERROR(WithContext(time.status(), DisplayName(path)));
    return *time;
  }

  absl::Status ReadMead(TextStream& stream, const Path& real_folder,
                        const std::string& cluster) {
    const Path inner = real_folder / "docsent";
    const Path& from =
        std::filesystem::exists(inner, ignored_) ? inner : real_folder;
    return ReadMeadCluster(stream, [&](const std::string& id) -> absl::Status {
      const absl::StatusOr<Path> path = scope_.Resolve(from, id + ".docsent");
      RETURN_IF_ERROR(WithContext(path.status(), stream.Place()));
      ASSIGN_OR_RETURN(TextStream docsent, Open(*path));
      return ReadRecords(docsent, ReadMarkup, from, cluster);
    });
  }

  absl::Status ReadRecords(TextStream& stream, RecordReader read,
                           const Path& real_folder,
                           const std::string& cluster) {
    const auto load = [&](absl::string_view path, Document& document) {
      // Manifests written on Windows have backslashes.
      return LoadText(real_folder, absl::StrReplaceAll(path, {{"\\", "/"}}),
                      document);
    };
    const auto emit = [&](Document document) {
      if (document.cluster.empty()) document.cluster = cluster;
      return sink_.Add(std::move(document));
    };
    DocumentBuilder builder(options_, sink_.survey(), load, emit);
    const auto add = [&](const Record& record) { return builder.Add(record); };
    RETURN_IF_ERROR(read(stream, options_, add));
    return builder.Finish();
  }

  absl::Status LoadText(const Path& from, const Path& path,
                        Document& document) {
    const bool lacks_extension =
        !IsRegularFile(from / path) && IsRegularFile(from / path += ".txt");
    ASSIGN_OR_RETURN(
        const Path real,
        scope_.Resolve(from, lacks_extension ? Path(path) += ".txt" : path));
    ASSIGN_OR_RETURN(TextStream stream, Open(real));
    ASSIGN_OR_RETURN(document.text, IsTeiRoot(RootElementName(stream))
                                        ? ReadTeiText(stream)
                                        : stream.ReadAll());
    if (document.metadata.id.empty()) document.metadata.id = IdOfFile(path);
    if (is_folder_) listed_files_.insert(real.native());
    if (document.cluster.empty() && !options_.cluster_per_file) {
      document.cluster = DefaultCluster(real.parent_path());
    }
    return absl::OkStatus();
  }

  // Whatever makes a question about a file fail also makes opening it fail.
  std::error_code ignored_;
  const Path input_;
  const InputOptions& options_;
  DocumentSink& sink_;
  const bool is_folder_;
  const Path home_;  // The input's folder, or the input if it is one.
  const FileScope scope_;
  TimeReader name_times_;
  // Read through a manifest, or written by docdyn.
  absl::flat_hash_set<std::string> listed_files_;
};

}  // namespace

absl::Status ReadDocuments(absl::Span<const std::string> inputs,
                           const InputOptions& options, DocumentFn consume) {
  absl::flat_hash_map<std::string, int> namesakes;
  for (const Path input : inputs) ++namesakes[IdOfFile(input.filename())];
  DocumentSink sink(options, consume);
  std::vector<std::string> empty_inputs;
  for (const Path input : inputs) {
    if (inputs.size() > 1 && IsJobMarker(input)) continue;
    const size_t count_before = sink.count();
    const std::string id = IdOfFile(input.filename());
    RETURN_IF_ERROR(InputReader(input, options, sink)
                        .Read(namesakes[id] == 1 ? id : IdOfFile(input)));
    if (sink.count() == count_before)
      empty_inputs.push_back(DisplayName(input));
  }
  if (!empty_inputs.empty()) {
    const std::string message =
        absl::StrCat(empty_inputs[0], " holds no documents",
                     empty_inputs.size() == 1
                         ? ""
                         : absl::StrCat(", nor do ", empty_inputs.size() - 1,
                                        " more of the inputs"));
    if (sink.count() == 0) return absl::InvalidArgumentError(message);
    if (options.note) options.note(message);
  }
  return sink.Finish();
}

}  // namespace docdyn
