#include "core/input/news_export_reader.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/timestamp.h"
#include "core/input/file_format.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

// The labels of the paragraphs above and below an article's text.
constexpr absl::string_view kHeadLabels =
    " BYLINE SECTION LENGTH DATELINE HIGHLIGHT HEADLINE SOURCE BODY ";
constexpr absl::string_view kFootLabels =
    " LOAD-DATE LANGUAGE GRAPHIC PUBLICATION-TYPE DOCUMENT-TYPE JOURNAL-CODE "
    "URL ";

// `line` with each of its numbers as one "#".
std::string ShapeOf(absl::string_view line) {
  constexpr size_t kLongestMarker = 40;
  line = absl::StripAsciiWhitespace(line);
  std::string shape;
  for (const char c : line.substr(0, kLongestMarker)) {
    if (!absl::ascii_isdigit(c)) {
      shape += c;
    } else if (!absl::EndsWith(shape, "#")) {
      shape += '#';
    }
  }
  return shape;
}

bool StartsArticle(absl::string_view line) {
  return absl::StripSuffix(ShapeOf(line), "S") == "# of # DOCUMENT";
}

// Of Nexis Uni, of Nexis in German, and of Factiva.
bool PartsOtherArticles(absl::string_view line) {
  constexpr size_t kFactivaNumberSize = 25;
  line = absl::StripAsciiWhitespace(line);
  return line == "End of Document" || ShapeOf(line) == "Dokument # von #" ||
         (absl::ConsumePrefix(&line, "Document ") &&
          line.size() == kFactivaNumberSize &&
          std::ranges::all_of(line, absl::ascii_isalnum));
}

// How many lines of `text` that hold `part` are markers.
size_t CountMarkers(absl::string_view text, absl::string_view part,
                    bool (*is_marker)(absl::string_view)) {
  size_t count = 0;
  for (size_t end = text.find(part); end != text.npos;
       end = text.find(part, end)) {
    const size_t start = text.find_last_of("\r\n", end) + 1;
    end = text.find_first_of("\r\n", end);
    if (is_marker(text.substr(start, end - start))) ++count;
  }
  return count;
}

bool IsNexisExport(const TextStream& stream) {
  return CountMarkers(stream.window(), "DOCUMENT", StartsArticle) > 0;
}

bool HasLabel(absl::string_view paragraph, absl::string_view labels) {
  const size_t colon = paragraph.find(':');
  return colon != paragraph.npos && IsAmong(paragraph.substr(0, colon), labels);
}

// The time in a line such as "March 4, 2024 Monday 10:15 AM GMT" or "March 4,
// 2024, Late Edition"; or empty.
std::string TimeOfDateLine(absl::string_view line) {
  constexpr size_t kMostWords = 8;
  std::vector<absl::string_view> words =
      absl::StrSplit(line.substr(0, line.find('\n')), absl::ByAnyChar(" ,"),
                     absl::SkipEmpty());
  std::erase_if(words, [](auto word) { return absl::EndsWith(word, "day"); });
  for (size_t count = std::min(words.size(), kMostWords); count >= 2; --count) {
    std::string time = absl::StrJoin(absl::MakeSpan(words).first(count), " ");
    if (ParseTimestamp(time).ok()) return time;
  }
  return "";
}

struct Article {
  std::string id;
  std::string origin;
  std::vector<std::string> paragraphs;
};

// Its paragraphs are the publication, the date, the headline, some with labels,
// the text, and more with labels.
absl::Status EmitArticle(const Article& article, RecordFn consume) {
  constexpr size_t kLongestHead = 12;
  absl::Span<const std::string> rest = article.paragraphs;
  const auto head = rest.subspan(0, kLongestHead);
  const auto* length = std::ranges::find_if(
      head, [](const std::string& text) { return HasLabel(text, " LENGTH "); });
  const auto* date = std::find_if(
      head.begin(), length,
      [](const std::string& text) { return !TimeOfDateLine(text).empty(); });
  if (length == head.end() || date == length) {
    return WithContext(absl::InvalidArgumentError(
                           "this article lacks the date or the LENGTH line "
                           "that come before its text; mend or delete it"),
                       article.origin);
  }
  const std::string time = TimeOfDateLine(*date);
  const std::string source = date == head.begin() ? "" : date[-1];
  const std::string title = HasLabel(date[1], kHeadLabels) ? "" : date[1];
  rest.remove_prefix(length - head.begin());
  while (!rest.empty() && HasLabel(rest[0], kHeadLabels) &&
         !absl::StartsWith(rest[0], "BODY:")) {
    rest.remove_prefix(1);
  }
  const auto* foot = std::ranges::find_if(rest, [](const std::string& text) {
    return HasLabel(text, kFootLabels);
  });
  const std::string text = absl::StrJoin(rest.begin(), foot, "\n\n");
  return consume({.cells = {{"id", article.id},
                            {"time", time},
                            {"source", source},
                            {"text", absl::StripAsciiWhitespace(
                                         absl::StripPrefix(text, "BODY:"))},
                            {"title", title}},
                  .origin = article.origin});
}

// The size of the line that starts the window, with its end.
absl::StatusOr<size_t> MeasureLine(TextStream& stream) {
  while (true) {
    const absl::string_view text = stream.window();
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (end + 1 < text.size())
      return end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    if (stream.at_end()) return text.size();
    RETURN_IF_ERROR(stream.Extend());
  }
}

}  // namespace

bool IsNewsExport(const TextStream& stream) {
  return IsNexisExport(stream) ||
         CountMarkers(stream.window(), "ument", PartsOtherArticles) > 1;
}

absl::Status ReadNewsExport(TextStream& stream, const InputOptions& /*options*/,
                            RecordFn consume) {
  if (!IsNexisExport(stream)) {
    return absl::InvalidArgumentError(
        absl::StrCat(stream.name(),
                     " holds several articles, in a layout that docdyn cannot "
                     "take apart; save them as CSV or one to a file, or say "
                     "--input-format text if it is one document"));
  }
  const std::string stem = UnpackedName(stream.path()).stem();
  Article article;  // With no id on the cover page.
  size_t count = 0;
  size_t article_bytes = 0;
  for (bool after_blank = true;;) {
    ASSIGN_OR_RETURN(const size_t size, MeasureLine(stream));
    const absl::string_view line =
        absl::StripAsciiWhitespace(stream.window().substr(0, size));
    if (size == 0 || StartsArticle(line)) {
      if (!article.id.empty()) RETURN_IF_ERROR(EmitArticle(article, consume));
      if (size == 0) return absl::OkStatus();
      article = {.id = absl::StrCat(stem, "-", ++count),
                 .origin = stream.Place()};
      article_bytes = 0;
    } else if (!line.empty() && (after_blank || article.paragraphs.empty())) {
      article.paragraphs.emplace_back(line);
    } else if (!line.empty()) {
      absl::StrAppend(&article.paragraphs.back(), "\n", line);
    }
    article_bytes += size;
    if (article_bytes > kMaxRecordBytes) {
      return stream.Error(absl::StrCat("this article goes on for over ",
                                       FormatBytes(kMaxRecordBytes)));
    }
    after_blank = line.empty();
    stream.Consume(size);
  }
}

}  // namespace docdyn
