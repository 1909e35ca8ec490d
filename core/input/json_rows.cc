#include "core/input/json_rows.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "core/base/status_macros.h"
#include "core/input/columns.h"
#include "core/input/record.h"

namespace docdyn {
namespace {

namespace dom = simdjson::dom;

// Empty unless `value` is an object.
JsonRow MembersOf(dom::element value) {
  JsonRow members;
  if (dom::object object; value.get(object) == simdjson::SUCCESS) {
    for (const auto [key, member] : object) members.emplace_back(key, member);
  }
  return members;
}

// Empty unless `value` is a list.
std::vector<dom::element> ItemsOf(dom::element value) {
  std::vector<dom::element> items;
  if (dom::array list; value.get(list) == simdjson::SUCCESS) {
    for (const dom::element item : list) items.push_back(item);
  }
  return items;
}

// What an object holds, its inner objects included.
struct Contents {
  explicit Contents(const JsonRow& members) { Add(members, ""); }

  void Add(const JsonRow& members, const std::string& prefix) {
    constexpr size_t kLongestPrefix = 1000;
    for (const auto& [key, value] : members) {
      if (names.size() == kMaxColumns || prefix.size() > kLongestPrefix) return;
      const std::string name = prefix + std::string(key);
      if (value.is_object()) {
        Add(MembersOf(value), name + ".");
      } else if (value.is_array()) {
        lists.push_back(value);
      } else {
        names.push_back(name);
      }
    }
  }

  std::vector<std::string> names;  // Of single values, as a Record has them.
  std::vector<dom::element> lists;
};

// Each Read function tries one layout, and says whether it was that.
class RowFinder {
 public:
  RowFinder(const InputOptions& options, JsonRowFn consume)
      : options_(options), consume_(consume) {}

  absl::StatusOr<bool> Read(const JsonRow& members) const {
    const Contents contents(members);
    if (Has(contents.names, Field::kText) ||
        Has(contents.names, Field::kPath)) {
      return false;
    }
    if (!members.empty() &&
        std::ranges::all_of(members, [](const auto& member) {
          return member.second.is_object();
        })) {
      if (IsDocument(members[0].second)) return ReadByIndex(members);
      ASSIGN_OR_RETURN(const bool is_read, ReadByColumn(members));
      if (is_read) return true;
    }
    ASSIGN_OR_RETURN(const bool is_read, ReadSplit(members));
    return is_read ? true : ReadList(contents.lists);
  }

 private:
  bool Has(const std::vector<std::string>& names, Field field) const {
    return Columns(names, options_).Find(field).has_value();
  }

  bool IsDocument(dom::element value) const {
    return Has(Contents(MembersOf(value)).names, Field::kText);
  }

  // {"articles": [{"text": ...}, ...]}
  absl::StatusOr<bool> ReadList(const std::vector<dom::element>& lists) const {
    std::vector<dom::element> documents;
    for (const dom::element list : lists) {
      std::vector<dom::element> items = ItemsOf(list);
      if (items.empty() || !IsDocument(items[0])) continue;
      if (!documents.empty()) return false;
      documents = std::move(items);
    }
    for (const dom::element document : documents) {
      RETURN_IF_ERROR(consume_(MembersOf(document), ""));
    }
    return !documents.empty();
  }

  // {"a": {"text": ...}, "b": {"text": ...}}
  absl::StatusOr<bool> ReadByIndex(const JsonRow& rows) const {
    const bool has_id =
        Has(Contents(MembersOf(rows[0].second)).names, Field::kId);
    for (const auto& [key, value] : rows) {
      RETURN_IF_ERROR(consume_(MembersOf(value), has_id ? "" : key));
    }
    return true;
  }

  // {"text": {"0": ..., "1": ...}, "date": {"0": ..., "1": ...}}
  absl::StatusOr<bool> ReadByColumn(const JsonRow& columns) const {
    if (columns.size() > kMaxColumns) return false;
    std::vector<std::string> names;
    for (const auto& column : columns) names.emplace_back(column.first);
    if (!Has(names, Field::kText) && !Has(names, Field::kPath)) return false;
    std::vector<JsonRow> rows;
    std::vector<std::string_view> keys;
    absl::flat_hash_map<std::string_view, size_t> row_of_key;
    for (const auto& [name, column] : columns) {
      for (const auto& [key, value] : MembersOf(column)) {
        const auto [found, is_new] = row_of_key.try_emplace(key, rows.size());
        if (is_new) {
          rows.emplace_back();
          keys.push_back(key);
        }
        rows[found->second].emplace_back(name, value);
      }
    }
    const bool has_id = Has(names, Field::kId);
    for (size_t i = 0; i < rows.size(); ++i) {
      RETURN_IF_ERROR(consume_(rows[i], has_id ? "" : keys[i]));
    }
    return true;
  }

  // {"columns": ["date", "text"], "data": [[..., ...], ...]}
  absl::StatusOr<bool> ReadSplit(const JsonRow& members) const {
    std::vector<std::string> names;
    std::vector<dom::element> rows;
    for (const auto& [key, value] : members) {
      if (key == "data") rows = ItemsOf(value);
      if (key != "columns") continue;
      for (const dom::element name : ItemsOf(value)) {
        names.push_back(name.is_string()
                            ? std::string(name.get_string().value_unsafe())
                            : simdjson::minify(name));
      }
    }
    if (names.empty() || rows.empty() ||
        std::ranges::any_of(rows, [&](dom::element row) {
          return ItemsOf(row).size() != names.size();
        })) {
      return false;
    }
    for (const dom::element values : rows) {
      JsonRow row;
      for (const dom::element value : ItemsOf(values)) {
        row.emplace_back(names[row.size()], value);
      }
      RETURN_IF_ERROR(consume_(row, ""));
    }
    return true;
  }

  const InputOptions& options_;
  JsonRowFn consume_;
};

}  // namespace

absl::StatusOr<bool> ForEachInnerRow(simdjson::dom::object object,
                                     const InputOptions& options,
                                     JsonRowFn consume) {
  JsonRow members;
  for (const auto [key, value] : object) members.emplace_back(key, value);
  return RowFinder(options, consume).Read(members);
}

}  // namespace docdyn
