#ifndef DOCDYN_CORE_INPUT_JSON_ROWS_H_
#define DOCDYN_CORE_INPUT_JSON_ROWS_H_

#include <simdjson.h>

#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/input/input_options.h"

namespace docdyn {

using JsonRow =
    std::vector<std::pair<std::string_view, simdjson::dom::element>>;
// `id` is the key that the row is filed under, if it has no id of its own.
using JsonRowFn =
    absl::FunctionRef<absl::Status(const JsonRow& row, std::string_view id)>;

// If `object` has no text itself but holds documents, hands each to `consume`
// and returns true. They may be in its one list of objects that have texts, as
// web services send them, or in any layout of pandas' to_json.
absl::StatusOr<bool> ForEachInnerRow(simdjson::dom::object object,
                                     const InputOptions& options,
                                     JsonRowFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_JSON_ROWS_H_
