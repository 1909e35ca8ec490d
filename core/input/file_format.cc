#include "core/input/file_format.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/input/markup_reader.h"
#include "core/input/table_reader.h"

namespace docdyn {
namespace {

constexpr std::pair<absl::string_view, InputFormat> kExtensions[] = {
    {".jsonl", InputFormat::kJson}, {".ndjson", InputFormat::kJson},
    {".json", InputFormat::kJson},  {".csv", InputFormat::kTable},
    {".tsv", InputFormat::kTable},  {".tab", InputFormat::kTable},
    {".sgm", InputFormat::kMarkup}, {".sgml", InputFormat::kMarkup},
    {".xml", InputFormat::kMarkup}, {".docsent", InputFormat::kMarkup}};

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

InputFormat FormatByExtension(const Path& path) {
  const std::string extension = ExtensionOf(path);
  for (const auto& [known, format] : kExtensions) {
    if (extension == known) return format;
  }
  return InputFormat::kDetect;
}

InputFormat FindFormat(const Path& path, bool is_in_folder,
                       const TextStream& stream, const InputOptions& options) {
  for (const InputFormat format : {options.format, FormatByExtension(path)}) {
    if (format != InputFormat::kDetect) return format;
  }
  if (StartsWithJsonObject(stream.window())) return InputFormat::kJson;
  if (StartsWithMarkup(stream)) return InputFormat::kMarkup;
  if (is_in_folder) return InputFormat::kText;
  // Nobody pipes in a single text, and spreadsheets save tables as ".txt".
  return !IsRegularFile(path) || StartsWithHeader(stream, options)
             ? InputFormat::kTable
             : InputFormat::kText;
}

bool IsRegularFile(const Path& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_regular_file(path, ignored);
}

}  // namespace docdyn
