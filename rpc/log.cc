#include "rpc/log.h"

#include <array>
#include <cstdio>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "grpc/support/log.h"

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

void LogGrpcMessages() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(entry->severity == GPR_LOG_SEVERITY_ERROR ? Level::kWarning
                                                  : Level::kInfo,
        "grpc", {{"message", entry->message}});
  });
}

}  // namespace docdyn
