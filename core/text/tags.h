#ifndef DOCDYN_CORE_TEXT_TAGS_H_
#define DOCDYN_CORE_TEXT_TAGS_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace docdyn {

// Elements whose contents a reader does not see, or not as part of the text.
inline constexpr absl::string_view kUnseenElements =
    " script style noscript template svg rt rp teiheader ";

// Any text may hold markup, but an HTML parser would also take the likes of
// "a<b", "<name@example.org>" and "vector<int>" for it. This gives `text` as
// HTML in which every such "<" and "&" is escaped; or nothing, if it has no
// tag, comment or entity.
std::optional<std::string> AsHtml(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_TAGS_H_
