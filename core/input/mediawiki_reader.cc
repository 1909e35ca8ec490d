#include "core/input/mediawiki_reader.h"

#include <cstddef>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/input/xml_stream.h"

namespace docdyn {

absl::Status ReadMediaWiki(TextStream& stream, const InputOptions& options,
                           RecordFn consume) {
  std::string title;
  size_t hidden_count = 0;
  const auto read = [&](const xmlNode& element, std::string place) {
    if (XmlName(element) == "title") {
      title = XmlText(&element);
      return absl::OkStatus();
    }
    const xmlNode* text_element = FindXmlElement(&element, "text");
    if (text_element == nullptr ||
        !XmlAttribute(*text_element, "deleted").empty()) {
      ++hidden_count;
      return absl::OkStatus();
    }
    const std::string text = XmlText(text_element);
    if (const std::string bytes = XmlAttribute(*text_element, "bytes");
        text.empty() && !bytes.empty() && bytes != "0") {
      return WithContext(
          absl::InvalidArgumentError("this is a stub dump, which has no texts; "
                                     "take the pages-meta-history one"),
          place);
    }
    const auto value = [&](absl::string_view name) {
      return XmlText(FindXmlElement(&element, name));
    };
    // The revision's id comes before its contributor's.
    const std::string id = value("id");
    const std::string time = value("timestamp");
    const std::string contributor = value("username") + value("ip");
    const std::string comment = value("comment");
    return consume({.cells = {{"cluster", title},
                              {"id", id},
                              {"time", time},
                              {"text", text},
                              {"contributor", contributor},
                              {"comment", comment}},
                    .origin = std::move(place)});
  };
  RETURN_IF_ERROR(ForEachXmlElement(stream, {"title", "revision"}, read));
  if (hidden_count > 0 && options.note) {
    options.note(
        absl::StrCat(stream.name(),
                     ": revisions left out because the wiki hides their text: ",
                     hidden_count));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
