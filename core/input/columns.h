#ifndef DOCDYN_CORE_INPUT_COLUMNS_H_
#define DOCDYN_CORE_INPUT_COLUMNS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/input/input_options.h"

namespace docdyn {

// What each column of a header means. Case, spaces and punctuation in names do
// not matter. A column that the options name comes first, then one with the
// field's own name, then one with another of its usual names.
class Columns {
 public:
  Columns(absl::Span<const std::string> names, const InputOptions& options);

  // An error if there is no text or path, or two columns tie for a field.
  const absl::Status& status() const { return status_; }

  std::optional<size_t> Find(Field field) const {
    return places_[static_cast<size_t>(field)];
  }
  int field_count() const;

  // The columns that give the day where "time" is absent or may hold just the
  // time of day: "date", or else "year" and then any "month" and "day".
  absl::Span<const size_t> date() const { return date_; }

  // The columns to carry to the output, under distinct names.
  const std::vector<std::pair<size_t, std::string>>& extras() const {
    return extras_;
  }

 private:
  void Assign(size_t field, absl::Span<const std::string> names,
              absl::Span<const std::string> keys, const InputOptions& options);
  void FindDate(absl::Span<const std::string> keys);
  void CollectExtras(absl::Span<const std::string> names,
                     absl::Span<const std::string> keys);

  std::array<std::optional<size_t>, kFieldNames.size()> places_;
  std::vector<size_t> date_;
  std::vector<std::pair<size_t, std::string>> extras_;
  absl::Status status_;
};

// The flag that names the column of kFieldNames[field].
std::string ColumnFlag(size_t field);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_COLUMNS_H_
