#ifndef DOCDYN_CORE_TABLE_TABLE_BUILDER_H_
#define DOCDYN_CORE_TABLE_TABLE_BUILDER_H_

// What a row's Declare is given. Columns come in the order of the calls.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/analysis/method.h"
#include "core/table/table.h"

namespace docdyn {

// A member, or a computed figure, as a cell. It may be a bool, a number, a
// string, a Timestamp, a Method, or an optional one of those.
template <typename T>
Value ToValue(const T& content) {
  if constexpr (requires { content.has_value(); }) {
    return content ? ToValue(*content) : Value();
  } else if constexpr (std::is_same_v<T, Method>) {
    return MethodName(content);
  } else if constexpr (std::is_same_v<T, absl::string_view>) {
    return std::string(content);
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return static_cast<int64_t>(content);
  } else {
    return content;
  }
}

template <typename T>
constexpr ColumnType TypeOfColumn() {
  if constexpr (requires(T content) { content.has_value(); }) {
    return TypeOfColumn<typename T::value_type>();
  }
  if (std::is_same_v<T, bool>) return ColumnType::kFlag;
  if (std::is_integral_v<T>) return ColumnType::kInteger;
  if (std::is_same_v<T, double>) return ColumnType::kNumber;
  return std::is_same_v<T, Timestamp> ? ColumnType::kTime : ColumnType::kText;
}

// The reverse of ToValue, for a member. Returns whether `value` fits in it.
template <typename T>
bool FromValue(Value&& value, T& member) {
  if constexpr (requires { member.has_value(); }) {
    const bool empty = std::holds_alternative<std::monostate>(value) ||
                       ValueOr(value, int64_t{0}) == kNoInteger;
    member.reset();
    return empty || FromValue(std::move(value), member.emplace());
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    const int64_t number = ValueOr(value, int64_t{kNoInteger});
    member = static_cast<T>(number);
    return std::in_range<T>(number);
  } else {
    T* const content = std::get_if<T>(&value);
    if (content != nullptr) member = std::move(*content);
    return content != nullptr;
  }
}

// `Rows` maps an Owner, const or not, to the range of its rows.
template <typename Owner, typename Row, typename Rows>
class TableBuilder {
 public:
  TableBuilder(Table<Owner>& table, Rows rows) : table_(table), rows_(rows) {
    table_.size = [rows](const Owner& owner) { return rows(owner).size(); };
    SortBy([](const Owner&, const Row&) { return 0; });
  }

  // Shows the table as NAME.tsv and in the API, and stores it as `name` too.
  void Named(const char* name, const char* meaning) {
    table_.stored.name = table_.shown.name = name;
    table_.meaning = meaning;
  }
  // Its name in results.h5. One that has no other is not shown.
  void StoredAs(const char* name) { table_.stored.name = name; }

  // `wanted` takes the study's AnalysisOptions.
  void OnlyIf(auto wanted) { table_.wanted = wanted; }
  void OmitIfEmpty() { table_.omit_if_empty = true; }
  // Shows the user's own fields after the columns. The rows are the documents.
  void EndWithExtraFields() { table_.ends_with_extra_fields = true; }

  // Shows the rows by `key(owner, row)`, and equal ones in their own order.
  void SortBy(auto key) {
    table_.order = [key, rows = rows_](const Owner& owner) {
      std::vector<uint32_t> order(rows(owner).size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](uint32_t row) {
        return key(owner, rows(owner)[row]);
      });
      return order;
    };
  }

  // A member in every form. A results.h5 from before it leaves its default.
  void Column(const char* name, auto member, const char* meaning) {
    Stored(name, member);
    Shown(name, member, meaning);
  }

  // The same for the index of a document, which is shown as its id.
  void Document(const char* name, auto member, const char* meaning) {
    Reference(name == absl::string_view("id") ? "document" : name, member,
              &Owner::documents);
    Shown(
        name,
        [member](const Owner& owner, const Row& row) {
          const std::optional<uint32_t> index = row.*member;
          return index ? std::optional(owner.documents[*index].id)
                       : std::nullopt;
        },
        meaning);
  }

  // The same for the index of a method.
  void MethodColumn(auto member) {
    Reference("method", member, &Owner::methods);
    Shown(
        "method",
        [member](const Owner& owner, const Row& row) {
          return owner.methods[row.*member];
        },
        "The method");
  }

  // A member that only crosses between machines.
  void Sent(auto member) { Add(table_.sent, {}, member); }

  // A member that is sent and stored, but not shown.
  void Stored(const char* name, auto member) {
    Sent(member);
    Add(table_.stored, {name}, member);
  }

  // A column that is only shown: a member, a method of the row, or a function
  // of the owner and the row.
  void Shown(const char* name, auto source, const char* meaning) {
    Add(table_.shown, {.name = name, .meaning = meaning}, source);
  }

 private:
  template <typename Source>
  static decltype(auto) Evaluate(Source source, const Owner& owner,
                                 const Row& row) {
    if constexpr (std::is_member_pointer_v<Source>) {
      return std::invoke(source, row);
    } else {
      return source(owner, row);
    }
  }

  template <typename Source>
  void Add(typename Table<Owner>::Form& form, ColumnInfo column,
           Source source) {
    using Content = std::decay_t<decltype(Evaluate(
        source, std::declval<Owner>(), std::declval<Row>()))>;
    column.type = TypeOfColumn<Content>();
    form.columns.push_back(std::move(column));
    form.get.emplace_back(
        [source, rows = rows_](const Owner& owner, size_t row) {
          return ToValue(Evaluate(source, owner, rows(owner)[row]));
        });
    form.set.emplace_back();
    if constexpr (std::is_member_object_pointer_v<Source> &&
                  !std::is_same_v<Content, Method>) {
      form.set.back() = [source, rows = rows_](Owner& owner, size_t row,
                                               Value value) {
        return FromValue(std::move(value), rows(owner)[row].*source);
      };
    }
  }

  // Stores an index into the owner's `list`.
  void Reference(const char* name, auto member, auto list) {
    Stored(name, member);
    table_.checks.push_back([=, rows = rows_](const Owner& owner) {
      return std::ranges::all_of(rows(owner), [&](const Row& row) {
        const std::optional<uint32_t> index = row.*member;
        return !index || *index < (owner.*list).size();
      });
    });
  }

  Table<Owner>& table_;
  Rows rows_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TABLE_TABLE_BUILDER_H_
