#ifndef DOCDYN_CORE_INPUT_RECORD_H_
#define DOCDYN_CORE_INPUT_RECORD_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace docdyn {

inline constexpr size_t kMaxColumns = 10'000;

// A document as any format gives it: named values, not yet interpreted.
struct Record {
  struct Cell {
    absl::string_view name;
    std::optional<absl::string_view> value;  // Empty for a null.
    bool is_list = false;                    // Then `value` is its JSON.
  };

  std::vector<Cell> cells;
  std::string origin;
};

// The record's strings last only as long as the call.
using RecordFn = absl::FunctionRef<absl::Status(const Record&)>;

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_RECORD_H_
