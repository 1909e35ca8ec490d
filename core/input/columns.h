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
  // time of day: "date" or the like, or else "year" and any "month" and "day".
  absl::Span<const size_t> date() const { return date_; }

  // The columns "year", "month" and "date", if all are here: the last may hold
  // just the day of the month.
  absl::Span<const size_t> date_as_day() const { return date_as_day_; }

  // The zone of times that name none.
  std::optional<size_t> zone() const { return zone_; }

  // The bounds of a document that has no time.
  std::optional<size_t> not_before() const { return not_before_; }
  std::optional<size_t> not_after() const { return not_after_; }

  // Other columns that may hold a field better than the one that was found.
  // Only the rows can tell. There are none for a field that the options name.
  struct TextRival {
    size_t place;
    bool is_named_full;  // As "full_text" is.
  };
  absl::Span<const TextRival> text_rivals() const { return text_rivals_; }
  std::optional<size_t> id_rival() const { return id_rival_; }
  // A "year" beside the time.
  std::optional<size_t> year_rival() const { return year_rival_; }
  // Whether the time is one such as "created_at", which may be the row's own.
  bool time_may_be_of_storage() const { return time_may_be_of_storage_; }

  // Whether the path is under neither its own name nor one that the options
  // give.
  bool path_is_guessed() const { return path_is_guessed_; }

  // The options' ignored columns that are here, by their places in that list.
  absl::Span<const size_t> ignored() const { return ignored_; }

  // The columns to carry to the output, under distinct names.
  const std::vector<std::pair<size_t, std::string>>& extras() const {
    return extras_;
  }

 private:
  void Assign(size_t field, absl::Span<const std::string> names,
              absl::Span<const std::string> keys, const InputOptions& options);
  void FindDate(absl::Span<const std::string> keys);
  void FindZone(absl::Span<const std::string> keys);
  void FindRivals(absl::Span<const std::string> keys,
                  const InputOptions& options);
  void CollectExtras(absl::Span<const std::string> names,
                     absl::Span<const std::string> keys);

  std::array<std::optional<size_t>, kFieldNames.size()> places_;
  std::vector<size_t> date_;
  std::vector<size_t> date_as_day_;
  std::optional<size_t> zone_;
  std::optional<size_t> not_before_;
  std::optional<size_t> not_after_;
  std::vector<TextRival> text_rivals_;
  std::optional<size_t> id_rival_;
  std::optional<size_t> year_rival_;
  bool time_may_be_of_storage_ = false;
  bool path_is_guessed_ = false;
  std::vector<size_t> ignored_;
  std::vector<std::pair<size_t, std::string>> extras_;
  absl::Status status_;
};

// Whether a column has the field's own name, such as "Cluster".
bool IsOwnName(absl::string_view name, Field field);

// The flag that names the column of kFieldNames[field].
std::string ColumnFlag(size_t field);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_COLUMNS_H_
