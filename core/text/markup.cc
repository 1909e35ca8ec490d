#include "core/text/markup.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/text/tags.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

constexpr absl::string_view kParagraphElements =
    " p div li td tr th h1 h2 h3 h4 h5 h6 ul ol dl dt dd hr pre table caption"
    " blockquote center address article aside section nav header footer main"
    " figure figcaption details summary form fieldset legend option ab head"
    " item cell row lg sp speaker stage opener closer para headline ";
constexpr absl::string_view kLineElements = " br l lb pb cb line ";
// These may start or end within a word.
constexpr absl::string_view kStyleElements =
    " a span b i u em strong font small big mark ins del abbr code tt wbr sub"
    " sup ruby rb hi c g ex am add expan supplied unclear choice corr reg"
    " subst ";

// Runs libxml2's HTML parser, which mends whatever it is given, and builds no
// tree.
class HtmlReader {
 public:
  explicit HtmlReader(bool is_page) : is_page_(is_page) {}

  // Returns how much of `html` is read, which is all unless it nests too deep.
  size_t Read(absl::string_view html) {
    const std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxtPtr)> parser(
        htmlCreateMemoryParserCtxt(html.data(), static_cast<int>(html.size())),
        htmlFreeParserCtxt);
    if (parser == nullptr) throw std::bad_alloc();
    parser_ = parser.get();
    *parser->sax = {};
    parser->sax->startElement = OnStart;
    parser->sax->endElement = OnEnd;
    parser->sax->characters = parser->sax->ignorableWhitespace = OnText;
    parser->userData = this;
    htmlCtxtUseOptions(parser_, HTML_PARSE_RECOVER | HTML_PARSE_NONET |
                                    HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE);
    xmlSwitchEncoding(parser_, XML_CHAR_ENCODING_UTF8);
    read_ = html.size();
    unseen_depth_ = 0;
    htmlParseDocument(parser_);
    return read_;
  }

  std::string TakeText() { return text_.Take(); }

 private:
  static absl::string_view NameOf(const xmlChar* name) {
    return absl::NullSafeStringView(reinterpret_cast<const char*>(name));
  }

  static void OnStart(void* self, const xmlChar* name,
                      const xmlChar** attributes) {
    auto& reader = *static_cast<HtmlReader*>(self);
    reader.Start(NameOf(name));
    // TEI's <lb break="no"/> ends a line within a word.
    for (; attributes != nullptr && *attributes != nullptr; attributes += 2) {
      if (NameOf(attributes[0]) == "break" && NameOf(attributes[1]) == "no")
        reader.text_.ContinueWord();
    }
  }

  static void OnEnd(void* self, const xmlChar* name) {
    auto& reader = *static_cast<HtmlReader*>(self);
    if (reader.unseen_depth_ > 0) {
      --reader.unseen_depth_;
    } else {
      reader.text_.AddTag(NameOf(name), /*is_start=*/false);
    }
  }

  static void OnText(void* self, const xmlChar* bytes, int size) {
    auto& reader = *static_cast<HtmlReader*>(self);
    if (reader.unseen_depth_ > 0) return;
    const char* text = reinterpret_cast<const char*>(bytes);
    // Browsers read "&#146;" and its neighbours as Windows' code page has them.
    if (size == 2 && bytes[0] == 0xC2 && bytes[1] < 0xA0) {
      std::string meant;
      icu::UnicodeString(text + 1, 1, "windows-1252").toUTF8String(meant);
      return reader.text_.AddText(meant);
    }
    reader.text_.AddText(absl::string_view(text, size));
  }

  void Start(absl::string_view name) {
    if (unseen_depth_ > 0 || IsAmong(name, kUnseenElements) ||
        (is_page_ && name == "title")) {
      ++unseen_depth_;
    } else {
      text_.AddTag(name, /*is_start=*/true);
    }
    // The parser searches all open elements for each stray end tag.
    constexpr int kMostOpen = 256;
    if (parser_->nameNr > kMostOpen * (unseen_depth_ > 0 ? 2 : 1)) {
      read_ = xmlByteConsumed(parser_) + (*parser_->input->cur == '/' ? 2 : 1);
      xmlStopParser(parser_);
    }
  }

  const bool is_page_;
  htmlParserCtxtPtr parser_ = nullptr;
  size_t read_ = 0;
  int unseen_depth_ = 0;
  TaggedText text_;
};

}  // namespace

std::optional<std::string> WithoutMarkup(absl::string_view text) {
  std::optional<std::string> html = AsHtml(text);
  if (!html) return std::nullopt;
  static absl::once_flag once;
  absl::call_once(once, xmlInitParser);
  const bool is_page = std::ranges::any_of(
      std::array{"<html", "<HTML", "<body", "<BODY", "<meta", "<META"},
      [&](const char* tag) { return absl::StrContains(*html, tag); });
  HtmlReader reader(is_page);
  // Within a body, the parser invents no paragraph around leading text.
  constexpr absl::string_view kBody = "<body>";
  html->insert(0, kBody.data(), kBody.size());
  for (size_t start = 0; start + kBody.size() < html->size();) {
    kBody.copy(html->data() + start, kBody.size());
    start += reader.Read(absl::string_view(*html).substr(start)) - kBody.size();
  }
  return reader.TakeText();
}

void TaggedText::AddTag(absl::string_view name, bool is_start) {
  if (IsAmong(name, kParagraphElements)) return BreakLines(2);
  if (IsAmong(name, kLineElements)) {
    if (!is_start && name != "l" && name != "line") return;  // It was empty.
    // Two in a row are how old pages end a paragraph.
    return BreakLines(name == "br" ? line_breaks_ + 1 : 1);
  }
  if (IsAmong(name, kStyleElements)) {
    // An exponent or a footnote's number is no further digit.
    if ((name == "sup" || name == "sub") && is_start && !text_.empty() &&
        absl::ascii_isdigit(text_.back())) {
      AddText(" ");
    }
    return;
  }
  // Of any other element, assume only that it shares no word with its sibling.
  if (is_start && follows_element_) AddText(" ");
  follows_element_ = !is_start;
}

void TaggedText::AddText(absl::string_view text) {
  follows_element_ = false;
  if (skips_space_) text = absl::StripLeadingAsciiWhitespace(text);
  if (text.empty()) return;
  if (!text_.empty()) text_.append(line_breaks_, '\n');
  text_.append(text.data(), text.size());
  line_breaks_ = 0;
  skips_space_ = false;
}

void TaggedText::ContinueWord() {
  BreakLines(0);
  line_breaks_ = 0;
}

std::string TaggedText::Take() {
  ContinueWord();
  return std::exchange(text_, {});
}

void TaggedText::BreakLines(size_t count) {
  absl::StripTrailingAsciiWhitespace(&text_);
  line_breaks_ = std::clamp<size_t>(count, line_breaks_, 2);
  skips_space_ = true;
}

}  // namespace docdyn
