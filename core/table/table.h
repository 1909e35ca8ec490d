#ifndef DOCDYN_CORE_TABLE_TABLE_H_
#define DOCDYN_CORE_TABLE_TABLE_H_

// A table as the writers and readers see it, whatever struct its rows are.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/analysis/options.h"
#include "core/document/timestamp.h"

namespace docdyn {

// An integer fits in 32 bits with a sign.
enum class ColumnType { kFlag, kInteger, kNumber, kText, kTime };

// A cell of one of those types, or an empty one.
using Value =
    std::variant<std::monostate, bool, int64_t, double, std::string, Timestamp>;

// How an empty integer is sent and stored. An empty number is NaN.
inline constexpr int32_t kNoInteger = -1;

// The content of `value`, or `otherwise` if it is empty.
template <typename T>
const T& ValueOr(const Value& value, const T& otherwise) {
  const T* const content = std::get_if<T>(&value);
  return content == nullptr ? otherwise : *content;
}

struct ColumnInfo {
  std::string name;
  ColumnType type = ColumnType::kText;
  std::string meaning;
};

// Takes a value for each column. An error stops the rows.
using RowFn = absl::FunctionRef<absl::Status(absl::Span<const Value>)>;

// `Owner`, a ClusterResult or a StudyResult, holds the rows.
template <typename Owner>
struct Table {
  // The columns that the table has in one of its forms.
  struct Form {
    std::vector<Value> Row(const Owner& owner, size_t row) const {
      std::vector<Value> values;
      values.reserve(get.size());
      for (const auto& cell : get) values.push_back(cell(owner, row));
      return values;
    }

    std::string name;  // Empty if the table does not take this form.
    std::vector<ColumnInfo> columns;
    std::vector<std::function<Value(const Owner&, size_t row)>> get;
    // Each returns whether the value is sound. Null for a computed column.
    std::vector<std::function<bool(Owner&, size_t row, Value)>> set;
  };

  Form sent;    // Between machines, and in the journal.
  Form stored;  // In results.h5, where documents and methods are numbers.
  Form shown;   // In TSV, the API, the report and Python, where they are names.

  std::string meaning;
  std::function<size_t(const Owner&)> size;
  std::function<void(Owner&, size_t)> resize;
  // The rows in the order in which they are shown.
  std::function<std::vector<uint32_t>(const Owner&)> order;
  // Each says whether a column's numbers refer to things that exist.
  std::vector<std::function<bool(const Owner&)>> checks;
  // Whether a study with these options shows it.
  std::function<bool(const AnalysisOptions&)> wanted =
      [](const AnalysisOptions&) { return true; };
  bool omit_if_empty = false;
  bool ends_with_extra_fields = false;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TABLE_TABLE_H_
