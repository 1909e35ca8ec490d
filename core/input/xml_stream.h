#ifndef DOCDYN_CORE_INPUT_XML_STREAM_H_
#define DOCDYN_CORE_INPUT_XML_STREAM_H_

#include <libxml/tree.h>

#include <initializer_list>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/input/text_stream.h"

namespace docdyn {

// The name of the element that the text starts with, without its prefix; or
// empty if it does not start as XML does.
absl::string_view RootElementName(const TextStream& stream);

// `place` is such as "history.xml line 12".
using XmlElementFn =
    absl::FunctionRef<absl::Status(const xmlNode& element, std::string place)>;

// Hands `consume` each outermost element that has one of `names`, whole, and
// keeps nothing else in memory. No other file or address is ever opened.
absl::Status ForEachXmlElement(TextStream& stream,
                               std::initializer_list<absl::string_view> names,
                               XmlElementFn consume);

// Without its prefix. Empty for a node that is no element.
absl::string_view XmlName(const xmlNode& node);

// The first element of that name at any depth below `parent`. Either may be
// null.
const xmlNode* FindXmlElement(const xmlNode* parent, absl::string_view name);

// All the text in a node; empty for null.
std::string XmlText(const xmlNode* node);

// Empty if `element` has no such attribute.
std::string XmlAttribute(const xmlNode& element, const char* name);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_XML_STREAM_H_
