#include "core/input/read_documents.h"

#include <simdjson.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/file.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

absl::Status ParseLine(simdjson::dom::parser& parser, const std::string& line,
                       Document& document) {
  simdjson::dom::object object;
  if (const auto error = parser.parse(line).get(object)) {
    return absl::InvalidArgumentError(simdjson::error_message(error));
  }
  for (const auto [name, element] : object) {
    if (element.is_null()) continue;
    std::string value = element.is_string()
                            ? std::string(element.get_string().value_unsafe())
                            : simdjson::minify(element);
    if (name == "text") {
      document.text = std::move(value);
    } else if (name == "id") {
      document.metadata.id = std::move(value);
    } else if (name == "cluster") {
      document.cluster = std::move(value);
    } else if (name == "source") {
      document.metadata.source = std::move(value);
    } else if (name == "root") {
      document.root = value == "true";
    } else if (name == "time") {
      ASSIGN_OR_RETURN(document.metadata.time, ParseTimestamp(value));
    } else {
      document.metadata.extra.emplace(name, std::move(value));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadDocuments(absl::Span<const std::string> inputs,
                           const InputOptions& /*options*/,
                           DocumentFn consume) {
  simdjson::dom::parser parser;
  for (const std::string& input : inputs) {
    std::ifstream file(input == "-" ? "/dev/stdin" : input);
    if (!file) return FileError(errno, "open", input);
    size_t number = 0;
    for (std::string line; std::getline(file, line);) {
      Document document = {.cluster = kDefaultCluster};
      document.origin = absl::StrCat(input, " line ", ++number);
      document.metadata.id = absl::StrCat(number);
      if (absl::StripAsciiWhitespace(line).empty()) continue;
      RETURN_IF_ERROR(
          WithContext(ParseLine(parser, line, document), document.origin));
      RETURN_IF_ERROR(consume(std::move(document)));
    }
  }
  return absl::OkStatus();
}

}  // namespace docdyn
