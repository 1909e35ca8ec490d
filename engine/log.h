#ifndef DOCDYN_ENGINE_LOG_H_
#define DOCDYN_ENGINE_LOG_H_

#include <initializer_list>

#include "absl/strings/string_view.h"

namespace docdyn {

enum class Level { kInfo, kWarning, kError };

struct LogField {
  absl::string_view key;
  const absl::AlphaNum& value;
};

// Writes one logfmt line to standard error. Values are escaped, so users' text
// cannot forge a field or a line.
void Log(Level level, absl::string_view event,
         std::initializer_list<LogField> fields = {});

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_LOG_H_
