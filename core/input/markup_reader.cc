#include "core/input/markup_reader.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/timestamp.h"
#include "core/input/dated_name.h"

namespace docdyn {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;
constexpr size_t kLongestTag = 1000;

// Whether `text` starts with an opening tag of the element `name`.
bool Opens(absl::string_view text, absl::string_view name) {
  return absl::ConsumePrefix(&text, "<") && absl::ConsumePrefix(&text, name) &&
         !text.empty() && (text[0] == '>' || absl::ascii_isspace(text[0]));
}

size_t FindOpening(absl::string_view text, absl::string_view name) {
  size_t place = text.find('<');
  while (place != kNowhere && !Opens(text.substr(place), name)) {
    place = text.find('<', place + 1);
  }
  return place;
}

// The size of the tag or comment that starts `text`; or 0 for a stray '<'.
size_t TagSize(absl::string_view text) {
  if (text.size() < 2 || text[0] != '<' ||
      !(absl::ascii_isalpha(text[1]) || absl::StrContains("/!?", text[1]))) {
    return 0;
  }
  for (size_t i = 1; i < std::min(text.size(), kLongestTag); ++i) {
    if (text[i] == '<') break;
    if (text[i] == '>') return i + 1;
  }
  return 0;
}

std::optional<UChar32> EntityValue(absl::string_view name) {
  constexpr std::pair<absl::string_view, UChar32> kNamed[] = {
      {"amp", '&'},   {"lt", '<'},   {"gt", '>'},   {"quot", '"'},
      {"apos", '\''}, {"nbsp", ' '}, {"hyph", '-'}, {"blank", ' '}};
  for (const auto& [known, value] : kNamed) {
    if (absl::EqualsIgnoreCase(name, known)) return value;
  }
  if (!absl::ConsumePrefix(&name, "#")) return std::nullopt;
  const int base = absl::ConsumePrefix(&name, "x") ? 16 : 10;
  UChar32 value = 0;
  const auto [end, error] =
      std::from_chars(name.begin(), name.end(), value, base);
  const bool is_character = U_IS_UNICODE_CHAR(value);
  if (error != std::errc() || end != name.end() || !is_character) {
    return std::nullopt;
  }
  return value < ' ' ? '\n' : value;  // Wire services' control codes.
}

// Appends text with its entities replaced. Unknown ones stay as written.
void AppendUnescaped(absl::string_view text, std::string& result) {
  constexpr size_t kLongestEntity = 10;
  for (size_t start = text.find('&'); start != kNowhere;
       start = text.find('&')) {
    AppendWithPlainLineEnds(text.substr(0, start), result);
    text.remove_prefix(start + 1);
    const size_t end = text.substr(0, kLongestEntity).find(';');
    const std::optional<UChar32> value =
        end == kNowhere ? std::nullopt : EntityValue(text.substr(0, end));
    if (value) text.remove_prefix(end + 1);
    char bytes[U8_MAX_LENGTH];
    int size = 0;
    U8_APPEND_UNSAFE(bytes, size, value.value_or('&'));
    result.append(bytes, size);
  }
  AppendWithPlainLineEnds(text, result);
}

// Markup as text, in which a tag is a space.
std::string SgmlText(absl::string_view markup) {
  std::string text;
  for (size_t start = markup.find('<'); start != kNowhere;
       start = markup.find('<')) {
    AppendUnescaped(markup.substr(0, start), text);
    markup.remove_prefix(start);
    if (absl::ConsumePrefix(&markup, "<![CDATA[")) {
      const absl::string_view literal = markup.substr(0, markup.find("]]>"));
      AppendWithPlainLineEnds(literal, text);
      markup = absl::ClippedSubstr(markup, literal.size() + 3);
      continue;
    }
    const size_t size = TagSize(markup);
    if (size == 0) text += '<';
    if (size > 0 && !text.empty() && !absl::ascii_isspace(text.back()))
      text += ' ';
    markup.remove_prefix(std::max<size_t>(size, 1));
  }
  AppendUnescaped(markup, text);
  absl::StripAsciiWhitespace(&text);
  return text;
}

// The text of all the elements called `name` in `markup`.
std::string ElementText(absl::string_view markup, absl::string_view name) {
  const std::string closing = absl::StrCat("</", name, ">");
  std::string text;
  for (size_t start = FindOpening(markup, name); start != kNowhere;
       start = FindOpening(markup, name)) {
    markup.remove_prefix(start);
    const size_t end = std::min(markup.find(closing), markup.size());
    absl::StrAppend(&text, text.empty() ? "" : "\n",
                    SgmlText(markup.substr(0, end)));
    markup.remove_prefix(end);
  }
  return text;
}

// An attribute of the tag that starts `markup`; or empty.
std::string Attribute(absl::string_view markup, absl::string_view name) {
  const absl::string_view tag = markup.substr(0, TagSize(markup));
  for (size_t start = tag.find(name, 1); start != kNowhere;
       start = tag.find(name, start + 1)) {
    absl::string_view value =
        absl::StripLeadingAsciiWhitespace(tag.substr(start + name.size()));
    if (!absl::ascii_isspace(tag[start - 1]) ||
        !absl::ConsumePrefix(&value, "=")) {
      continue;
    }
    value = absl::StripLeadingAsciiWhitespace(value);  // It ends with '>'.
    return SgmlText(value[0] == '"' || value[0] == '\''
                        ? value.substr(1, value.find(value[0], 1) - 1)
                        : value.substr(0, value.find_first_of(" \t\r\n>")));
  }
  return "";
}

using NamedValues = std::vector<std::pair<absl::string_view, std::string>>;

// Some wires write 06/01/1998, and their document numbers tell which way round.
std::string SettleByDay(const std::string& time, const std::string& day) {
  const absl::StatusOr<Timestamp> known = ParseTimestamp(day);
  if (!known.ok() || ParseTimestamp(time).ok()) return time;
  for (const DateOrder order : {DateOrder::kMonthFirst, DateOrder::kDayFirst}) {
    const absl::StatusOr<Timestamp> reading = ParseTimestamp(time, order);
    if (reading.ok() &&
        absl::AbsDuration(reading->start - known->start) < absl::Hours(48)) {
      return FormatTimestamp(*reading);
    }
  }
  return time;
}

NamedValues TrecValues(absl::string_view markup) {
  std::string id = ElementText(markup, "DOCNO");
  if (id.empty()) id = Attribute(markup, "id");
  const std::string day = FindDateInName(id);
  const std::string time = ElementText(markup, "DATE_TIME");
  // Each collection has its own idea of a DATE, so it is only carried along.
  return {{"id", id},
          {"time", time.empty() ? day : SettleByDay(time, day)},
          {"text", ElementText(markup, "TEXT")},
          {"title", ElementText(markup, "HEADLINE")},
          {"written_date", ElementText(markup, "DATE")}};
}

NamedValues ReutersValues(absl::string_view markup) {
  // A few dates in the collection have debris after them or in their clock.
  const std::string written = ElementText(markup, "DATE");
  std::string time = written.substr(0, written.find('\n'));
  if (!ParseTimestamp(time).ok()) time = time.substr(0, time.find(' '));
  const bool has_body = FindOpening(markup, "BODY") != kNowhere;
  return {{"id", Attribute(markup, "NEWID")},
          {"time", time},
          {"source", "Reuters"},
          {"text", ElementText(markup, has_body ? "BODY" : "TEXT")},
          {"title", ElementText(markup, "TITLE")},
          {"topics", ElementText(markup, "TOPICS")},
          {"places", ElementText(markup, "PLACES")},
          {"written_date", time == written ? "" : written}};
}

NamedValues MeadValues(absl::string_view markup) {
  const std::string id = Attribute(markup, "DID");
  return {{"id", id},
          {"time", FindDateInName(id)},
          {"text", ElementText(markup, "TEXT")},
          {"title", ElementText(markup, "HEADLINE")}};
}

struct Dialect {
  absl::string_view element;
  NamedValues (*values)(absl::string_view markup);
};
constexpr Dialect kDialects[] = {
    {"DOC", TrecValues}, {"REUTERS", ReutersValues}, {"DOCSENT", MeadValues}};

// Consumes the document that starts the window.
absl::Status ReadElement(TextStream& stream, const Dialect& dialect,
                         RecordFn consume) {
  const std::string closing = absl::StrCat("</", dialect.element, ">");
  size_t end = stream.window().find(closing);
  while (end == kNowhere && !stream.at_end()) {
    RETURN_IF_ERROR(stream.Extend());
    end = stream.window().find(closing);
  }
  const absl::string_view markup = stream.window().substr(0, end);
  if (end == kNowhere ||
      FindOpening(markup.substr(1), dialect.element) != kNowhere) {
    return stream.Error(absl::StrCat("this document has no ", closing));
  }
  if (FindOpening(markup, "TEXT") == kNowhere &&
      FindOpening(markup, "HEADLINE") == kNowhere) {
    return stream.Error("this document has no <TEXT>");
  }
  const NamedValues values = dialect.values(markup);
  Record record = {.origin = stream.Place()};
  for (const auto& [name, value] : values)
    record.cells.push_back({name, value});
  stream.Consume(end + closing.size());
  return consume(record);
}

// Moves to the next tag and returns its size, or 0 at the end.
absl::StatusOr<size_t> NextTag(TextStream& stream) {
  ASSIGN_OR_RETURN(const bool more, stream.SkipWhiteSpace());
  if (!more) return 0;
  if (stream.window().size() < kLongestTag) RETURN_IF_ERROR(stream.Extend());
  const absl::string_view text = stream.window();
  if (const size_t size = TagSize(text); size > 0) return size;
  return stream.Error(absl::StrCat(
      "found text outside any <DOC>, <REUTERS> or <DOCSENT> element: ",
      Quoted(text.substr(0, text.find_first_of("\r\n"))),
      "; if each file is one document, say --input-format text"));
}

}  // namespace

absl::Status ReadMarkup(TextStream& stream, const InputOptions& /*options*/,
                        RecordFn consume) {
  while (true) {
    ASSIGN_OR_RETURN(const size_t size, NextTag(stream));
    if (size == 0) return absl::OkStatus();
    const auto* dialect = std::ranges::find_if(
        kDialects,
        [&](const Dialect& d) { return Opens(stream.window(), d.element); });
    if (dialect == std::end(kDialects)) {
      stream.Consume(size);
    } else {
      RETURN_IF_ERROR(ReadElement(stream, *dialect, consume));
    }
  }
}

bool StartsWithMarkup(const TextStream& stream) {
  const absl::string_view start =
      absl::StripLeadingAsciiWhitespace(stream.window()).substr(0, kLongestTag);
  return TagSize(start) > 0 &&
         std::ranges::any_of(kDialects, [&](const Dialect& dialect) {
           return FindOpening(start, dialect.element) != kNowhere;
         });
}

absl::Status ReadMeadCluster(
    TextStream& stream,
    absl::FunctionRef<absl::Status(const std::string&)> consume) {
  while (true) {
    ASSIGN_OR_RETURN(const size_t size, NextTag(stream));
    if (size == 0) return absl::OkStatus();
    if (Opens(stream.window(), "D")) {
      const std::string id = Attribute(stream.window(), "DID");
      if (id.empty()) return stream.Error("this <D> has no DID");
      RETURN_IF_ERROR(consume(id));
    }
    stream.Consume(size);
  }
}

}  // namespace docdyn
