#include "core/input/file_format.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/input/json_reader.h"
#include "core/input/markup_reader.h"
#include "core/input/mediawiki_reader.h"
#include "core/input/news_export_reader.h"
#include "core/input/table_reader.h"
#include "core/input/tei_reader.h"
#include "core/input/xml_stream.h"

namespace docdyn {
namespace {

constexpr std::pair<absl::string_view, InputFormat> kExtensions[] = {
    {".jsonl", InputFormat::kJson}, {".ndjson", InputFormat::kJson},
    {".json", InputFormat::kJson},  {".csv", InputFormat::kTable},
    {".tsv", InputFormat::kTable},  {".tab", InputFormat::kTable},
    {".sgm", InputFormat::kMarkup}, {".sgml", InputFormat::kMarkup},
    {".xml", InputFormat::kMarkup}, {".docsent", InputFormat::kMarkup},
    {".html", InputFormat::kText},  {".htm", InputFormat::kText},
    {".xhtml", InputFormat::kText}};

// kDetect if the extension says nothing, as ".txt" does not.
InputFormat FormatByExtension(const Path& path) {
  const std::string extension = ExtensionOf(path);
  for (const auto& [known, format] : kExtensions) {
    if (extension == known) return format;
  }
  return InputFormat::kDetect;
}

bool StartsWithJsonObject(absl::string_view text) {
  const auto take = [&](absl::string_view mark) {
    text = absl::StripLeadingAsciiWhitespace(text);
    return absl::ConsumePrefix(&text, mark);
  };
  take("[");
  return take("{") && take("\"");
}

}  // namespace

Path UnpackedName(const Path& path) {
  return absl::EndsWithIgnoreCase(path.native(), ".gz")
             ? Path(path).replace_extension()
             : path;
}

// This is asked often of each file in a folder, and making a Path is slow.
std::string ExtensionOf(const Path& path) {
  const absl::string_view whole = path.native();
  std::string name = absl::AsciiStrToLower(whole.substr(whole.rfind('/') + 1));
  name.resize(absl::StripSuffix(name, ".gz").size());
  const size_t dot = name.rfind('.');
  return dot == 0 || dot == std::string::npos ? "" : name.substr(dot);
}

bool MayBeManifest(const Path& path) {
  const InputFormat format = FormatByExtension(path);
  return format == InputFormat::kJson || format == InputFormat::kTable;
}

RecordReader FindReader(const TextStream& stream, bool is_in_folder,
                        const InputOptions& options) {
  const InputFormat format = options.format != InputFormat::kDetect
                                 ? options.format
                                 : FormatByExtension(stream.path());
  if (format == InputFormat::kJson) return ReadJson;
  if (format == InputFormat::kTable) return ReadTable;
  if (format == InputFormat::kText) return nullptr;

  const absl::string_view root = RootElementName(stream);
  if (IsTeiRoot(root)) return ReadTei;
  if (root == "mediawiki") return ReadMediaWiki;
  if (absl::EqualsIgnoreCase(root, "html")) return nullptr;
  if (format == InputFormat::kMarkup || StartsWithMarkup(stream))
    return ReadMarkup;
  if (StartsWithJsonObject(stream.window())) return ReadJson;
  // Nobody pipes in a single text, and spreadsheets save tables as ".txt".
  if (!is_in_folder && StartsWithHeader(stream, options)) return ReadTable;
  if (IsNewsExport(stream)) return ReadNewsExport;
  return is_in_folder || IsRegularFile(stream.path()) ? nullptr : ReadTable;
}

bool IsRegularFile(const Path& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_regular_file(path, ignored);
}

}  // namespace docdyn
