#include "core/input/xml_stream.h"

#include <libxml/entities.h>
#include <libxml/xmlreader.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

absl::string_view ViewOf(const xmlChar* text) {
  return absl::NullSafeStringView(reinterpret_cast<const char*>(text));
}

// Feeds libxml2, and keeps the first error of either side.
struct XmlSource {
  static int Read(void* self, char* buffer, int size) {
    auto& [stream, status, element_bytes] = *static_cast<XmlSource*>(self);
    if (stream.window().empty()) status.Update(stream.Extend());
    const size_t count = stream.window().copy(buffer, size);
    stream.Consume(count);
    element_bytes += count;
    if (element_bytes > kMaxRecordBytes) {
      status.Update(stream.Error(absl::StrCat("this document goes on for over ",
                                              FormatBytes(kMaxRecordBytes))));
    }
    return status.ok() ? static_cast<int>(count) : -1;
  }

  // A template, since libxml2's versions differ on whether `error` is const.
  template <typename Error>
  static void Complain(void* self, Error* error) {
    if (error->level != XML_ERR_FATAL && error->code != XML_ERR_NO_MEMORY)
      return;
    auto& source = *static_cast<XmlSource*>(self);
    source.status.Update(absl::InvalidArgumentError(absl::StrCat(
        source.stream.name(), " line ", error->line, ": the XML is not valid: ",
        absl::StripAsciiWhitespace(absl::NullSafeStringView(error->message)))));
  }

  TextStream& stream;
  absl::Status status;
  size_t element_bytes = 0;
};

// Fails if the entities below `parent` lie in other files, or stand for more
// than `room` bytes, which it lessens.
absl::Status CheckEntities(const xmlNode& parent, ptrdiff_t& room) {
  for (const xmlNode* node = parent.children; node != nullptr;
       node = node->next) {
    room -= 1 + (node->type == XML_TEXT_NODE ? xmlStrlen(node->content) : 0);
    if (room < 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "its entities make it longer than ", FormatBytes(kMaxRecordBytes)));
    }
    if (node->type == XML_ELEMENT_NODE)
      RETURN_IF_ERROR(CheckEntities(*node, room));
    if (node->type != XML_ENTITY_REF_NODE) continue;
    const xmlEntity* entity = xmlGetDocEntity(node->doc, node->name);
    if (entity == nullptr) continue;
    if (entity->SystemID != nullptr) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the entity ", Quoted(ViewOf(node->name)),
          " is in another file, which is not opened; if you trust it, put it "
          "in with xmllint --noent"));
    }
    RETURN_IF_ERROR(
        CheckEntities(*reinterpret_cast<const xmlNode*>(entity), room));
  }
  return absl::OkStatus();
}

void AppendXmlText(const xmlNode& node, std::string& text) {
  const xmlNode* child = node.children;
  if (node.type == XML_TEXT_NODE || node.type == XML_CDATA_SECTION_NODE) {
    absl::StrAppend(&text, ViewOf(node.content));
  } else if (node.type == XML_ENTITY_REF_NODE) {
    const xmlEntity* entity = xmlGetDocEntity(node.doc, node.name);
    // Those of an unread DTD are nearly always HTML's, which PlainText knows.
    if (entity == nullptr) absl::StrAppend(&text, "&", ViewOf(node.name), ";");
    child = entity == nullptr ? nullptr : entity->children;
  }
  for (; child != nullptr; child = child->next) AppendXmlText(*child, text);
}

}  // namespace

absl::string_view RootElementName(const TextStream& stream) {
  absl::string_view text = absl::StripLeadingAsciiWhitespace(stream.window());
  while (absl::ConsumePrefix(&text, "<") && !text.empty()) {
    if (absl::ascii_isalpha(text[0])) {
      const absl::string_view name =
          text.substr(0, text.find_first_of(" \t\r\n/>"));
      return name.substr(name.rfind(':') + 1);
    }
    // Skips a comment, or a declaration with any that it holds.
    const size_t end = absl::StartsWith(text, "!--") ? text.find("-->") : 0;
    text = absl::ClippedSubstr(text, text.find('<', end));
  }
  return "";
}

absl::Status ForEachXmlElement(TextStream& stream,
                               std::initializer_list<absl::string_view> names,
                               XmlElementFn consume) {
  RETURN_IF_ERROR(stream.SkipWhiteSpace().status());
  XmlSource source = {.stream = stream};
  // The stream is UTF-8 by now, whatever it declares.
  const std::unique_ptr<xmlTextReader, void (*)(xmlTextReaderPtr)> reader(
      xmlReaderForIO(
          XmlSource::Read, nullptr, &source, nullptr, "UTF-8",
          XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_BIG_LINES),
      xmlFreeTextReader);
  if (reader == nullptr) throw std::bad_alloc();
  xmlTextReaderSetStructuredErrorHandler(reader.get(), XmlSource::Complain,
                                         &source);
  int result = xmlTextReaderRead(reader.get());
  while (result == 1 && source.status.ok()) {
    source.element_bytes = 0;
    if (xmlTextReaderNodeType(reader.get()) != XML_READER_TYPE_ELEMENT ||
        std::ranges::count(
            names, ViewOf(xmlTextReaderConstLocalName(reader.get()))) == 0) {
      result = xmlTextReaderRead(reader.get());
      continue;
    }
    const xmlNode* element = xmlTextReaderExpand(reader.get());
    if (element == nullptr || !source.status.ok()) break;
    const std::string place =
        absl::StrCat(stream.name(), " line ", xmlGetLineNo(element));
    ptrdiff_t room = kMaxRecordBytes;
    RETURN_IF_ERROR(WithContext(CheckEntities(*element, room), place));
    RETURN_IF_ERROR(consume(*element, place));
    result = xmlTextReaderNext(reader.get());
  }
  if (result != 0) source.status.Update(stream.Error("the XML is not valid"));
  return source.status;
}

absl::string_view XmlName(const xmlNode& node) {
  return node.type == XML_ELEMENT_NODE ? ViewOf(node.name) : "";
}

const xmlNode* FindXmlElement(const xmlNode* parent, absl::string_view name) {
  if (parent == nullptr || parent->type != XML_ELEMENT_NODE) return nullptr;
  for (const xmlNode* node = parent->children; node != nullptr;
       node = node->next) {
    if (XmlName(*node) == name) return node;
    if (const xmlNode* inner = FindXmlElement(node, name)) return inner;
  }
  return nullptr;
}

std::string XmlText(const xmlNode* node) {
  std::string text;
  if (node != nullptr) AppendXmlText(*node, text);
  return text;
}

std::string XmlAttribute(const xmlNode& element, const char* name) {
  std::string value;
  for (const xmlAttr* attribute = element.properties; attribute != nullptr;
       attribute = attribute->next) {
    if (ViewOf(attribute->name) != name) continue;
    // Entities are left out, as nothing has checked their size.
    for (const xmlNode* part = attribute->children; part != nullptr;
         part = part->next) {
      if (part->type == XML_TEXT_NODE) AppendXmlText(*part, value);
    }
  }
  return value;
}

}  // namespace docdyn
