#include "core/input/tei_reader.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/input/dated_name.h"
#include "core/input/file_format.h"
#include "core/input/xml_stream.h"
#include "core/text/markup.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

// An editor's words, what the scribe struck out, and running heads.
constexpr absl::string_view kNotTheText =
    " note noteGrp del fw figDesc desc gap metamark witDetail listWit ";

// The one of the alternatives in a <choice> or an <app> that is read.
const xmlNode* ChosenReading(const xmlNode& parent) {
  const xmlNode* first = nullptr;
  for (const xmlNode* node = parent.children; node != nullptr;
       node = node->next) {
    const absl::string_view name = XmlName(*node);
    if (IsAmong(name, " lem corr reg expan ")) return node;
    if (first != nullptr || name.empty() || IsAmong(name, kNotTheText))
      continue;
    first = name == "rdgGrp" ? ChosenReading(*node) : node;
  }
  return first;
}

void AddTeiText(const xmlNode& node, TaggedText& text) {
  const absl::string_view name = XmlName(node);
  if (name.empty()) {
    // Line ends in the file are not the source's.
    std::string words = XmlText(&node);
    std::ranges::replace_if(words, absl::ascii_isspace, ' ');
    return text.AddText(words);
  }
  if (IsAmong(name, kNotTheText)) return;
  if (XmlAttribute(node, "break") == "no") return text.ContinueWord();
  if (name == "choice" || name == "app") {
    if (const xmlNode* chosen = ChosenReading(node)) AddTeiText(*chosen, text);
    return;
  }
  const std::string tag = absl::AsciiStrToLower(name);
  text.AddTag(tag, /*is_start=*/true);
  for (const xmlNode* child = node.children; child != nullptr;
       child = child->next) {
    AddTeiText(*child, text);
  }
  text.AddTag(tag, /*is_start=*/false);
}

absl::StatusOr<std::string> TextOfTei(const xmlNode& tei,
                                      absl::string_view place) {
  const xmlNode* content = FindXmlElement(&tei, "text");
  if (content == nullptr) content = FindXmlElement(&tei, "sourceDoc");
  if (content == nullptr) {
    return WithContext(
        absl::InvalidArgumentError("this TEI document has no <text>"), place);
  }
  TaggedText text;
  AddTeiText(*content, text);
  return text.Take();
}

// When the source was written. The header's other dates are of its editions.
const xmlNode* FindDateOfWriting(const xmlNode* header) {
  if (const xmlNode* date = FindXmlElement(header, "origDate")) return date;
  for (const char* parent : {"creation", "correspAction", "origin"}) {
    const xmlNode* date =
        FindXmlElement(FindXmlElement(header, parent), "date");
    if (date != nullptr) return date;
  }
  return nullptr;
}

// As the time column takes it; empty if the attributes do not say.
std::string TimeOfTeiDate(const xmlNode& date) {
  const auto either = [&](const char* name, const char* other) {
    const std::string value = XmlAttribute(date, name);
    return value.empty() ? XmlAttribute(date, other) : value;
  };
  const std::string first = either("notBefore", "from");
  const std::string last = either("notAfter", "to");
  std::string when = either("when", "when-iso");
  if (!when.empty() || (first.empty() && last.empty())) return when;
  return absl::StrCat(first.empty() ? ".." : first, "/",
                      last.empty() ? ".." : last);
}

}  // namespace

bool IsTeiRoot(absl::string_view name) {
  return name == "TEI" || name == "TEI.2" || name == "teiCorpus";
}

absl::Status ReadTei(TextStream& stream, const InputOptions& options,
                     RecordFn consume) {
  const bool is_corpus = RootElementName(stream) == "teiCorpus";
  const std::string stem = UnpackedName(stream.path()).stem();
  size_t count = 0;
  const auto read = [&](const xmlNode& tei, std::string place) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string text, TextOfTei(tei, place));
    std::string id = is_corpus ? XmlAttribute(tei, "id") : stem;
    ++count;
    if (id.empty()) id = absl::StrCat(stem, "-", count);
    const xmlNode* header = FindXmlElement(&tei, "teiHeader");
    const std::string title = XmlText(FindXmlElement(header, "title"));
    const xmlNode* date = FindDateOfWriting(header);
    const std::string written_date = XmlText(date);
    std::string time = date == nullptr ? "" : TimeOfTeiDate(*date);
    if (time.empty() && !is_corpus)
      time = TimeInFileName(stream.path(), options);
    if (options.note && FindXmlElement(&tei, "rdg") != nullptr) {
      options.note(absl::StrCat(
          place,
          ": only the main text is read, and not the variants of its "
          "apparatus; give each witness a file to compare them"));
    }
    return consume({.cells = {{"id", id},
                              {"time", time},
                              {"text", text},
                              {"title", title},
                              {"written_date", written_date}},
                    .origin = std::move(place)});
  };
  return ForEachXmlElement(stream, {"TEI", "TEI.2"}, read);
}

absl::StatusOr<std::string> ReadTeiText(TextStream& stream) {
  std::string whole;
  const auto read = [&](const xmlNode& tei,
                        const std::string& place) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string text, TextOfTei(tei, place));
    absl::StrAppend(&whole, whole.empty() ? "" : "\n\n", text);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ForEachXmlElement(stream, {"TEI", "TEI.2"}, read));
  return whole;
}

}  // namespace docdyn
