#include "core/text/tags.h"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <cstddef>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/text/find_bytes.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

// Elements that are often left open, and are no one's placeholder.
constexpr absl::string_view kOftenOpen =
    " b blockquote body br center dd div dl dt em font h1 h2 h3 h4 hr html i li"
    " ol p pre span strong tbody td th tr u ul wbr ";

template <typename Predicate>
absl::string_view TakeWhile(absl::string_view& text, Predicate holds) {
  const absl::string_view taken =
      text.substr(0, std::ranges::find_if_not(text, holds) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

std::string TakeElementName(absl::string_view& text) {
  if (text.empty() || !absl::ascii_isalpha(text[0])) return "";
  return absl::AsciiStrToLower(TakeWhile(text, [](char c) {
    return absl::ascii_isalnum(c) || c == ':' || c == '-' || c == '_';
  }));
}

// What is written like a tag.
struct Tag {
  std::string name;
  bool closes = false;  // As "</p>" and "<br/>" do.
  int bare_attributes = 0;
  int valued_attributes = 0;
  bool has_quotes = false;
  size_t size = 0;
};

// Removes an attribute from `text` and counts it. False if there is none.
bool TakeAttribute(absl::string_view& text, Tag& tag) {
  const auto is_unquoted = [](char c) {
    return c != '<' && c != '>' && !absl::ascii_isspace(c);
  };
  const auto is_in_name = [&](char c) {
    return is_unquoted(c) && c != '=' && c != '/';
  };
  if (TakeWhile(text, is_in_name).empty()) return false;
  TakeWhile(text, absl::ascii_isspace);
  if (!absl::ConsumePrefix(&text, "=")) {
    ++tag.bare_attributes;
    return true;
  }
  ++tag.valued_attributes;
  TakeWhile(text, absl::ascii_isspace);
  if (text.empty() || (text[0] != '"' && text[0] != '\'')) {
    TakeWhile(text, is_unquoted);
    return true;
  }
  const size_t close = text.find(text[0], 1);
  if (close == text.npos) return false;
  text.remove_prefix(close + 1);
  tag.has_quotes = true;
  return true;
}

// `text` starts with "<".
std::optional<Tag> ParseTag(absl::string_view text) {
  constexpr int kMostAttributes = 100;
  absl::string_view rest = text.substr(1);
  Tag tag = {.closes = absl::ConsumePrefix(&rest, "/")};
  tag.name = TakeElementName(rest);
  if (tag.name.empty() || rest.empty() ||
      (!absl::ascii_isspace(rest[0]) && rest[0] != '/' && rest[0] != '>')) {
    return std::nullopt;
  }
  for (int count = 0; count < kMostAttributes; ++count) {
    TakeWhile(rest, absl::ascii_isspace);
    tag.closes |= absl::ConsumePrefix(&rest, "/");
    if (absl::ConsumePrefix(&rest, ">")) {
      tag.size = text.size() - rest.size();
      return tag;
    }
    if (!TakeAttribute(rest, tag)) break;
  }
  return std::nullopt;
}

// The size of the entity that starts `text`, with its "&"; or 0.
size_t EntitySize(absl::string_view text) {
  constexpr size_t kLongestEntity = 12;
  const size_t end = text.substr(0, kLongestEntity).find(';');
  if (end == text.npos) return 0;
  absl::string_view name = text.substr(1, end - 1);
  if (!absl::ConsumePrefix(&name, "#")) {
    const std::string whole(name);
    return htmlEntityLookup(BAD_CAST whole.c_str()) != nullptr ? end + 1 : 0;
  }
  const bool is_hex =
      absl::ConsumePrefix(&name, "x") || absl::ConsumePrefix(&name, "X");
  const auto is_digit = is_hex ? absl::ascii_isxdigit : absl::ascii_isdigit;
  return !name.empty() && std::ranges::all_of(name, is_digit) ? end + 1 : 0;
}

// Tells the markup of one text from what only looks like it.
class MarkupFinder {
 public:
  explicit MarkupFinder(absl::string_view text) {
    for (size_t start = text.find("</"); start != text.npos;
         start = text.find("</", start + 1)) {
      absl::string_view rest = text.substr(start + 2);
      closed_.insert(TakeElementName(rest));
    }
  }

  // The size of the tag, comment or entity that starts `rest`; or 0.
  size_t MarkupSize(absl::string_view rest) {
    if (rest[0] == '&') return EntitySize(rest);
    if (absl::StartsWith(rest, "<!--")) {
      const size_t end = comments_end_ ? rest.npos : rest.find("-->", 2);
      comments_end_ = end == rest.npos;
      return comments_end_ ? 0 : end + 3;
    }
    const std::optional<Tag> tag = ParseTag(rest);
    return tag && IsMarkup(*tag) ? tag->size : 0;
  }

  // The same for declarations and the brackets of character data, which mean
  // nothing to an HTML parser.
  size_t DeclarationSize(absl::string_view rest) {
    if (rest[0] == ']') {
      if (!in_character_data_ || !absl::StartsWith(rest, "]]>")) return 0;
      in_character_data_ = false;
      return 3;
    }
    if (constexpr absl::string_view kOpening = "<![CDATA[";
        absl::StartsWith(rest, kOpening)) {
      in_character_data_ = true;
      return kOpening.size();
    }
    for (const char* start : {"<?xml", "<!doctype", "<![if", "<![endif"}) {
      if (!absl::StartsWithIgnoreCase(rest, start)) continue;
      const size_t end = rest.find_first_of("<>", 1);
      return end != rest.npos && rest[end] == '>' ? end + 1 : 0;
    }
    return 0;
  }

 private:
  bool IsMarkup(const Tag& tag) const {
    const bool is_closed = tag.closes || closed_.contains(tag.name);
    // Left open, a mere mention of one would hide the rest of the text.
    if (!is_closed && IsAmong(tag.name, kUnseenElements)) return false;
    if (tag.bare_attributes == 0) {
      return is_closed || tag.valued_attributes > 0 ||
             IsAmong(tag.name, kOftenOpen);
    }
    // Bare attributes are also how "a<b and c>d" reads.
    if (tag.has_quotes) {
      return is_closed || htmlTagLookup(BAD_CAST tag.name.c_str()) != nullptr;
    }
    return tag.bare_attributes <= tag.valued_attributes + 1 &&
           (is_closed || tag.name == "hr" || tag.name == "img");
  }

  absl::flat_hash_set<std::string> closed_;  // Names that have an end tag.
  bool comments_end_ = false;                // No "-->" is left.
  bool in_character_data_ = false;
};

// The next "<", "&" or "]]"; or the end.
size_t FindPossibleMarkup(absl::string_view text, size_t start) {
  return FindBytePair(text, start, [](auto byte, auto next) {
    return (byte == '<') | (byte == '&') | ((byte == ']') & (next == ']'));
  });
}

void AppendEscaped(absl::string_view text, std::string& html) {
  const auto may_need_escape = [](auto byte, auto) {
    return (byte == '<') | (byte == '&') |
           ((byte >= 0) & (byte < ' ') & (byte != '\n'));
  };
  while (!text.empty()) {
    const size_t size =
        std::min(FindBytePair(text, 0, may_need_escape), text.size() - 1);
    html.append(text.data(), size);
    const char c = text[size];
    text.remove_prefix(size + 1);
    if (c == '<' || c == '&') {
      html += c == '<' ? "&lt;" : "&amp;";
    } else if (absl::ascii_iscntrl(c) && c != '\t' && c != '\r') {
      html += '\n';  // The parser would drop it, and join two words.
    } else {
      html += c;
    }
  }
}

}  // namespace

std::optional<std::string> AsHtml(absl::string_view text) {
  MarkupFinder finder(text);
  std::string html;
  size_t copied = 0;
  for (size_t i = FindPossibleMarkup(text, 0); i < text.size();
       i = FindPossibleMarkup(text, i + 1)) {
    const absl::string_view rest = text.substr(i);
    const size_t kept = text[i] == ']' ? 0 : finder.MarkupSize(rest);
    const size_t size = kept > 0 ? kept : finder.DeclarationSize(rest);
    if (size == 0) continue;
    AppendEscaped(text.substr(copied, i - copied), html);
    absl::StrAppend(&html, rest.substr(0, kept));
    copied = i + size;
    i = copied - 1;
  }
  if (copied == 0) return std::nullopt;
  AppendEscaped(text.substr(copied), html);
  // One within a tag or comment would end the parsing.
  if (absl::StrContains(html, '\0')) std::ranges::replace(html, '\0', ' ');
  return html;
}

}  // namespace docdyn
