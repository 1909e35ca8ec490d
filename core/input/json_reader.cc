#include "core/input/json_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/input/json_rows.h"

namespace docdyn {
namespace {

static_assert(ByteStream::kPadding >= simdjson::SIMDJSON_PADDING);

// Parsed, brackets and numbers take many times the room that they do written.
constexpr size_t kMaxStructureBytes = 4'000'000;

// The place of the quote that closes the string opened at `open`; or the end.
size_t FindStringEnd(absl::string_view text, size_t open) {
  for (size_t quote = text.find('"', open + 1);
       quote != absl::string_view::npos; quote = text.find('"', quote + 1)) {
    size_t before = quote - 1;
    while (text[before] == '\\') --before;
    if ((quote - before) % 2 == 1) return quote;
  }
  return text.size();
}

// The size of the object that starts the window, or 0 if it goes beyond it.
// simdjson can stream neither an array nor line numbers, hence this step.
absl::StatusOr<size_t> MeasureObject(const TextStream& stream) {
  const absl::string_view text = stream.window();
  int depth = 0;
  for (size_t i = 0, steps = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') i = FindStringEnd(text, i);
    if ((c == '}' || c == ']') && --depth == 0) return i + 1;
    if ((c == '{' || c == '[') && ++depth > kMaxJsonDepth) {
      return stream.Error(absl::StrCat("the JSON is nested over ",
                                       kMaxJsonDepth,
                                       " deep, or a bracket is not closed"));
    }
    if (++steps > kMaxStructureBytes) {
      return stream.Error(
          absl::StrCat("this object has over ", FormatBytes(kMaxStructureBytes),
                       " outside its strings; save it as JSON Lines, with an "
                       "object for each document"));
    }
  }
  if (!stream.at_end()) return 0;
  return stream.Error(
      "the JSON is not valid: a quote or bracket is not closed");
}

// Whether `text` starts with the escape of half a UTF-16 pair, whose second
// hexadecimal digit is among `digits`.
bool StartsWithHalf(absl::string_view text, absl::string_view digits) {
  return text.size() >= 6 && absl::StartsWithIgnoreCase(text, "\\ud") &&
         absl::StrContains(digits, absl::ascii_tolower(text[3]));
}

// Appends a JSON string with U+FFFD for any emoji that was cut in half.
void AppendWholeCharacters(absl::string_view string, std::string& result) {
  while (!string.empty()) {
    size_t size = string[0] == '\\' ? 2 : 1;
    if (StartsWithHalf(string, "89ab") &&
        StartsWithHalf(string.substr(6), "cdef")) {
      size = 12;
    } else if (StartsWithHalf(string, "89abcdef")) {
      result += "\uFFFD";
      string.remove_prefix(6);
      continue;
    }
    absl::StrAppend(&result, string.substr(0, size));
    string = absl::ClippedSubstr(string, size);
  }
}

// `json` without what Python writes and simdjson refuses: NaN becomes null, and
// infinities and integers past 64 bits become strings.
std::string Repaired(absl::string_view json) {
  constexpr size_t kSafeDigits = 18;
  std::string result;
  for (size_t size = 0; !json.empty(); json.remove_prefix(size)) {
    if (json[0] == '"') {
      size = std::min(FindStringEnd(json, 0) + 1, json.size());
      AppendWholeCharacters(json.substr(0, size), result);
      continue;
    }
    size = std::clamp<size_t>(json.find_first_of("\"{}[],: \t\r\n"), 1,
                              json.size());
    const absl::string_view word = json.substr(0, size);
    const absl::string_view magnitude = absl::StripPrefix(word, "-");
    if (magnitude == "Infinity" ||
        (magnitude.size() > kSafeDigits &&
         std::ranges::all_of(magnitude, absl::ascii_isdigit))) {
      absl::StrAppend(&result, "\"", word, "\"");
    } else {
      absl::StrAppend(&result, word == "NaN" ? "null" : word);
    }
  }
  return result;
}

class ObjectReader {
 public:
  ObjectReader(const InputOptions& options, RecordFn consume)
      : options_(options), consume_(consume) {}

  // Consumes the object that starts the window.
  absl::Status Read(TextStream& stream, std::string origin) {
    ASSIGN_OR_RETURN(size_t size, MeasureObject(stream));
    while (size == 0) {
      RETURN_IF_ERROR(stream.Extend());
      ASSIGN_OR_RETURN(size, MeasureObject(stream));
    }
    const absl::StatusOr<simdjson::dom::object> object =
        Parse(stream.window().substr(0, size));
    RETURN_IF_ERROR(WithContext(object.status(), origin));
    stream.Consume(size);
    if (may_hold_rows_) {
      size_t items = 0;
      ASSIGN_OR_RETURN(
          const bool holds_rows,
          ForEachInnerRow(
              *object, options_, [&](const JsonRow& row, std::string_view id) {
                return Emit(row, absl::StrCat(origin, " (item ", ++items, ")"),
                            id);
              }));
      if (holds_rows) return absl::OkStatus();
      may_hold_rows_ = false;
    }
    return Emit(*object, std::move(origin));
  }

 private:
  absl::StatusOr<simdjson::dom::object> Parse(absl::string_view json) {
    simdjson::dom::object object;
    simdjson::error_code error =
        parser_.parse(json.data(), json.size(), /*realloc_if_needed=*/false)
            .get(object);
    if (error != simdjson::SUCCESS) {
      const std::string repaired = Repaired(json);
      error = parser_.parse(repaired).get(object);
    }
    if (error == simdjson::SUCCESS) return object;
    return absl::InvalidArgumentError(absl::StrCat(
        "the JSON is not valid: ", simdjson::error_message(error)));
  }

  template <typename Members>
  absl::Status Emit(const Members& members, std::string origin,
                    std::string_view id = "") {
    record_.cells.clear();
    if (!id.empty())
      record_.cells.push_back({"id", absl::string_view(id.data(), id.size())});
    record_.origin = std::move(origin);
    strings_.clear();
    name_bytes_ = 0;
    RETURN_IF_ERROR(WithContext(AddMembers(members, ""), record_.origin));
    return consume_(record_);
  }

  template <typename Members>
  absl::Status AddMembers(const Members& members, absl::string_view parent) {
    for (const auto& [key, value] : members) {
      absl::string_view name(key.data(), key.size());
      if (!parent.empty()) name = Keep(absl::StrCat(parent, ".", name));
      name_bytes_ += name.size();
      if (record_.cells.size() == kMaxColumns ||
          name_bytes_ > kMaxMetadataBytes) {
        return absl::InvalidArgumentError(absl::StrCat(
            "an object may have at most ", kMaxColumns, " fields, and ",
            FormatBytes(kMaxMetadataBytes), " of names"));
      }
      if (value.is_string()) {
        const std::string_view text = value.get_string().value_unsafe();
        record_.cells.push_back(
            {name, absl::string_view(text.data(), text.size())});
      } else if (value.is_null()) {
        record_.cells.push_back({name});
      } else if (simdjson::dom::object inner;
                 value.get(inner) == simdjson::SUCCESS) {
        RETURN_IF_ERROR(AddMembers(inner, name));
      } else {
        record_.cells.push_back(
            {name, Keep(simdjson::minify(value)), value.is_array()});
      }
    }
    return absl::OkStatus();
  }

  absl::string_view Keep(std::string text) {
    return strings_.emplace_back(std::move(text));
  }

  const InputOptions& options_;
  RecordFn consume_;
  bool may_hold_rows_ =
      true;  // Until an object proves to be a document itself.
  simdjson::dom::parser parser_;
  Record record_;
  std::deque<std::string> strings_;  // Those that the parser does not hold.
  size_t name_bytes_ = 0;
};

}  // namespace

absl::Status ReadJson(TextStream& stream, const InputOptions& options,
                      RecordFn consume) {
  ObjectReader reader(options, consume);
  bool in_array = false;
  size_t items = 0;
  while (true) {
    ASSIGN_OR_RETURN(const bool more, stream.SkipWhiteSpace());
    if (!more) break;
    const absl::string_view text = stream.window();
    if (text[0] == '{') {
      std::string origin = stream.Place();
      // A whole array may be on one line.
      if (in_array) absl::StrAppend(&origin, " (item ", ++items, ")");
      RETURN_IF_ERROR(reader.Read(stream, std::move(origin)));
    } else if (text[0] == ',' || text[0] == (in_array ? ']' : '[')) {
      if (text[0] != ',') in_array = !in_array;
      stream.Consume(1);
    } else {
      return stream.Error(absl::StrCat(
          R"(expected a JSON object, such as {"text": "..."}, but found )",
          Quoted(text.substr(0, text.find_first_of("\r\n")))));
    }
  }
  return in_array ? stream.Error("the file ends before its JSON array does")
                  : absl::OkStatus();
}

}  // namespace docdyn
