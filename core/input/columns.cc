#include "core/input/columns.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/message.h"
#include "core/text/normalize.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

// The other names of each field, as keys, each between spaces.
constexpr std::array<absl::string_view, kFieldNames.size()> kUsualNames = {
    " body content contents fulltext maintext articletext articlebody bodytext"
    " documenttext rawtext ",
    " file filename filepath ",
    " docid documentid articleid docno identifier uid uuid ",
    " clusterid clustername story storyid event eventid ",
    " clustergroup split ",
    " date datetime timestamp published publishedat publishedon publisheddate"
    " publishedtime publishdate publishtime datepublished datepublish"
    " publicationdate pubdate created createdat createdutc issued ",
    " sourcename publisher outlet ",
    " isroot "};

// Times that may say when a row was stored, and not when its text appeared.
constexpr absl::string_view kStorageTimes =
    " created createdat createdutc timestamp ";
constexpr absl::string_view kNotBeforeNames =
    " notbefore datenotbefore earliestdate dateearliest terminuspostquem ";
constexpr absl::string_view kNotAfterNames =
    " notafter datenotafter latestdate datelatest terminusantequem ";

// The key of an ignored column, which no name has.
constexpr char kIgnoredKey[] = "\n";

// What is compared of a name.
std::string KeyOf(absl::string_view name) {
  constexpr size_t kLongestFolded = 1000;
  if (name.size() > kLongestFolded) return std::string(name);
  std::string key = Fold(name);
  std::erase_if(key, [](char c) {
    return absl::ascii_isascii(c) && !absl::ascii_isalnum(c);
  });
  return key.empty() ? std::string(absl::StripAsciiWhitespace(name)) : key;
}

bool HasKey(absl::Span<const std::string> names, absl::string_view key) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return !name.empty() && KeyOf(name) == key;
  });
}

bool IsUsualName(Field field, absl::string_view key) {
  return IsAmong(key, kUsualNames[static_cast<size_t>(field)]);
}

std::optional<size_t> FindListed(absl::string_view list,
                                 absl::Span<const std::string> keys) {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (IsAmong(keys[i], list)) return i;
  }
  return std::nullopt;
}

// Whether `ignored` names the column, or the JSON object that it is inside.
bool Ignores(absl::string_view ignored, absl::string_view name) {
  return !ignored.empty() &&
         (KeyOf(ignored) == KeyOf(name) ||
          absl::StartsWith(name, absl::StrCat(ignored, ".")));
}

std::string ListNames(absl::Span<const std::string> names) {
  constexpr size_t kMostListed = 20;
  return absl::StrCat(
      "(",
      absl::StrJoin(names.subspan(0, kMostListed), ", ",
                    [](std::string* list, const std::string& name) {
                      *list += Quoted(name);
                    }),
      names.size() > kMostListed ? ", ...)" : ")");
}

}  // namespace

Columns::Columns(absl::Span<const std::string> names,
                 const InputOptions& options) {
  std::vector<std::string> keys;
  for (const std::string& name : names) {
    keys.push_back(KeyOf(name));
    for (size_t i = 0; i < options.ignored_columns.size(); ++i) {
      if (!Ignores(options.ignored_columns[i], name)) continue;
      keys.back() = kIgnoredKey;
      ignored_.push_back(i);
    }
  }
  for (size_t field = 0; field < kFieldNames.size(); ++field) {
    if (static_cast<Field>(field) == Field::kPath && !options.opens_paths)
      continue;
    Assign(field, names, keys, options);
  }
  if (!Find(Field::kText) && !Find(Field::kPath)) {
    status_ = absl::InvalidArgumentError(absl::StrCat(
        "found no text among the columns ", ListNames(names),
        "; name its column with --text-column",
        options.opens_paths ? ", or a column of file names with --path-column"
                            : ""));
  }
  if (Find(Field::kTime) ||
      options.columns[static_cast<size_t>(Field::kTime)].empty()) {
    FindDate(keys);
  }
  not_before_ = FindListed(kNotBeforeNames, keys);
  not_after_ = FindListed(kNotAfterNames, keys);
  FindZone(keys);
  FindRivals(keys, options);
  CollectExtras(names, keys);
}

void Columns::FindRivals(absl::Span<const std::string> keys,
                         const InputOptions& options) {
  const auto is_open = [&](Field field) {
    return Find(field) && options.columns[static_cast<size_t>(field)].empty();
  };
  for (size_t i = 0; i < keys.size(); ++i) {
    if (std::ranges::count(places_, i) != 0) continue;
    const bool is_full = absl::EndsWith(keys[i], "fulltext");
    if (is_open(Field::kText) &&
        (is_full || IsUsualName(Field::kText, keys[i]))) {
      text_rivals_.push_back({i, is_full});
    }
    if (is_open(Field::kId) && IsUsualName(Field::kId, keys[i])) id_rival_ = i;
  }
  if (const std::optional<size_t> path = Find(Field::kPath)) {
    path_is_guessed_ = is_open(Field::kPath) && keys[*path] != "path";
  }
  if (const std::optional<size_t> time = Find(Field::kTime);
      time && is_open(Field::kTime)) {
    year_rival_ = FindListed(" year publicationyear pubyear ", keys);
    time_may_be_of_storage_ = IsAmong(keys[*time], kStorageTimes);
    const std::optional<size_t> month = FindListed(" month ", keys);
    const std::optional<size_t> day = FindListed(" date ", keys);
    if (year_rival_ && month && day)
      date_as_day_ = {*year_rival_, *month, *day};
  }
}

void Columns::FindZone(absl::Span<const std::string> keys) {
  const std::optional<size_t> time = Find(Field::kTime);
  if (!time || absl::StrContains(keys[*time], "utc") ||
      absl::StrContains(keys[*time], "gmt")) {
    return;
  }
  // An offset is surer than a name.
  zone_ = FindListed(" utcoffset gmtoffset ", keys);
  if (!zone_) zone_ = FindListed(" timezone tz tzname ", keys);
}

void Columns::FindDate(absl::Span<const std::string> keys) {
  const auto add = [&](absl::string_view key) {
    const auto* found = std::ranges::find(keys, key);
    if (found != keys.end()) date_.push_back(found - keys.begin());
    return found != keys.end();
  };
  const std::optional<size_t> time = Find(Field::kTime);
  if (time && (keys[*time] != "time" || add("date"))) return;
  const bool has_day = add("year") && add("month") && add("day");
  if (!time || has_day) return;
  date_.clear();  // A time of day needs its day.
  const auto is_date = [](const std::string& key) {
    return IsUsualName(Field::kTime, key);
  };
  if (std::ranges::count_if(keys, is_date) == 1) {
    add(*std::ranges::find_if(keys, is_date));
  }
}

void Columns::Assign(size_t field, absl::Span<const std::string> names,
                     absl::Span<const std::string> keys,
                     const InputOptions& options) {
  const std::string& named = options.columns[field];
  const std::string wanted = KeyOf(named.empty() ? kFieldNames[field] : named);
  std::vector<size_t> exact;
  std::vector<size_t> usual;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] == wanted) exact.push_back(i);
    if (named.empty() && IsAmong(keys[i], kUsualNames[field]) &&
        !HasKey(options.columns, keys[i])) {
      usual.push_back(i);
    }
  }
  std::vector<size_t>& found = exact.empty() ? usual : exact;
  // Names that differ only in punctuation, as "id" and "_id" do, still differ.
  const auto is_spelled_so = [&](size_t i) {
    return names[i] == (named.empty() ? kFieldNames[field] : named);
  };
  if (std::ranges::count_if(found, is_spelled_so) == 1) {
    found = {*std::ranges::find_if(found, is_spelled_so)};
  }
  // "full_text" says what it is, beside a "content" that may be cut off.
  const auto is_full = [&](size_t i) { return keys[i] == "fulltext"; };
  if (std::ranges::count_if(found, is_full) == 1) {
    found = {*std::ranges::find_if(found, is_full)};
  }
  if (!found.empty()) places_[field] = found[0];
  if (found.size() > 1) {
    status_.Update(absl::InvalidArgumentError(
        absl::StrCat("both ", Quoted(names[found[0]]), " and ",
                     Quoted(names[found[1]]), " could be the ",
                     kFieldNames[field], "; choose with ", ColumnFlag(field))));
  }
}

void Columns::CollectExtras(absl::Span<const std::string> names,
                            absl::Span<const std::string> keys) {
  absl::flat_hash_set<std::string> taken;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool has_field =
        i != Find(Field::kPath) && std::ranges::count(places_, i) != 0;
    if (has_field || keys[i] == kIgnoredKey) continue;
    std::string name(absl::StripAsciiWhitespace(names[i]));
    if (name.empty()) name = absl::StrCat("column ", i + 1);
    while (!taken.insert(name).second) absl::StrAppend(&name, " ", i + 1);
    extras_.emplace_back(i, std::move(name));
  }
}

int Columns::field_count() const {
  return places_.size() -
         std::count(places_.begin(), places_.end(), std::nullopt);
}

bool IsOwnName(absl::string_view name, Field field) {
  return KeyOf(name) == kFieldNames[static_cast<size_t>(field)];
}

std::string ColumnFlag(size_t field) {
  return absl::StrCat("--", kFieldNames[field], "-column");
}

}  // namespace docdyn
