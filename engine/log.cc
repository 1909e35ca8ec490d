#include "engine/log.h"

#include <array>
#include <cstddef>
#include <cstdio>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"

namespace docdyn {

void Log(Level level, absl::string_view event,
         std::initializer_list<LogField> fields) {
  constexpr std::array<absl::string_view, 3> kLevels = {"info", "warning",
                                                        "error"};
  std::string line = absl::StrCat(
      "time=",
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(),
                       absl::UTCTimeZone()),
      " level=", kLevels[static_cast<size_t>(level)], " event=", event);
  for (const LogField& field : fields) {
    absl::StrAppend(&line, " ", field.key, "=\"",
                    absl::Utf8SafeCEscape(field.value.Piece()), "\"");
  }
  line += '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace docdyn
