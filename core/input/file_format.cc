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
    {".jsonl", InputFormat::kJson},  {".ndjson", InputFormat::kJson},
    {".json", InputFormat::kJson},   {".csv", InputFormat::kTable},
    {".tsv", InputFormat::kTable},   {".tab", InputFormat::kTable},
    {".sgm", InputFormat::kMarkup},  {".sgml", InputFormat::kMarkup},
    {".xml", InputFormat::kMarkup},  {".docsent", InputFormat::kMarkup}};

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

std::string ExtensionOf(const Path& path) {
  return absl::AsciiStrToLower(UnpackedName(path).extension().native());
}

InputFormat FindFormat(const Path& path, const TextStream& stream,
                       const InputOptions& options) {
  if (options.format != InputFormat::kDetect) return options.format;
  const std::string extension = ExtensionOf(path);
  for (const auto& [known, format] : kExtensions) {
    if (extension == known) return format;
  }
  if (StartsWithJsonObject(stream.window())) return InputFormat::kJson;
  if (StartsWithMarkup(stream)) return InputFormat::kMarkup;
  // Nobody pipes in a single text. Spreadsheets save tables as ".txt".
  std::error_code ignored;
  return path == "-" || !std::filesystem::is_regular_file(path, ignored) ||
                 StartsWithHeader(stream, options)
             ? InputFormat::kTable
             : InputFormat::kText;
}

}  // namespace docdyn
