#include "core/input/input_survey.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/digest.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/text/normalize.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

// Whether case may be all that tells a label from others, as in the generated
// keys "aB" and "x7Kq". People write "pier", "Pier" or "PIER".
bool IsCaseSensitive(absl::string_view label) {
  if (label.size() < 3) return true;
  const bool has_lower = std::ranges::any_of(label, absl::ascii_islower);
  const auto is_inner_capital = [](char before, char c) {
    return absl::ascii_isalnum(before) && absl::ascii_isupper(c);
  };
  return has_lower && label.find(' ') == absl::string_view::npos &&
         std::ranges::adjacent_find(label, is_inner_capital) != label.end();
}

// What is compared of a cluster's label.
std::string KeyOfLabel(absl::string_view label) {
  // A column of numbers with gaps is saved by pandas as 1.0.
  const absl::string_view whole = absl::StripSuffix(label, ".0");
  if (IsDigits(whole)) return std::string(whole);
  if (IsCaseSensitive(label)) return Compose(label);
  return absl::StrJoin(absl::StrSplit(Fold(label), ' ', absl::SkipEmpty()),
                       " ");
}

std::string RowsSuffix(size_t rows, absl::string_view first) {
  return rows == 1
             ? absl::StrCat(" (", first, ")")
             : absl::StrCat(" (", rows, " rows, the first at ", first, ")");
}

}  // namespace

InputSurvey::InputSurvey(const InputOptions& options)
    : options_(options), ignored_was_seen_(options.ignored_columns.size()) {}

void InputSurvey::AddColumns(absl::Span<const std::string> names,
                             const Columns& columns) {
  constexpr size_t kMostNames = 6;
  const auto take = [&](Field field, std::optional<size_t> place) {
    std::set<std::string>& taken = taken_[static_cast<size_t>(field)];
    if (place && taken.size() < kMostNames) taken.insert(names[*place]);
  };
  for (size_t field = 0; field < kFieldNames.size(); ++field) {
    if (static_cast<Field>(field) == Field::kPath &&
        columns.path_is_guessed() && columns.Find(Field::kText))
      continue;
    take(static_cast<Field>(field), columns.Find(static_cast<Field>(field)));
  }
  for (const size_t place : columns.date()) take(Field::kTime, place);
  take(Field::kTime, columns.zone());
  if (options_.columns[static_cast<size_t>(Field::kTime)].empty()) {
    take(Field::kTime, columns.not_before());
    take(Field::kTime, columns.not_after());
  }
  for (const size_t i : columns.ignored()) ignored_was_seen_[i] = true;
}

void InputSurvey::Note(absl::string_view note, absl::string_view origin) {
  auto tally = notes_.find(note);
  if (tally == notes_.end()) {
    tally = notes_.emplace(note, Tally{0, std::string(origin)}).first;
  }
  ++tally->second.rows;
}

bool InputSurvey::AdmitLabel(Document& document) {
  std::string& label = document.cluster;
  if (!options_.exact_labels && !spellings_.contains(label) &&
      IsAmong(label, " NA N/A n/a #N/A <NA> nan NaN null NULL None \\N ")) {
    Note(absl::StrCat("the cluster ", Quoted(label),
                      " is taken as empty; --exact-labels keeps it"),
         document.origin);
    label.clear();
  }
  if (label.empty()) {
    if (unlabelled_.rows++ == 0) unlabelled_.first = document.origin;
    return true;
  }
  if (options_.exact_labels) return true;
  if (label == "-1" || label == "-1.0") {
    ++unclustered_;
    Note(
        "the cluster -1 means \"in no cluster\", so its documents are left "
        "out; --exact-labels keeps them",
        document.origin);
    return false;
  }
  ++labelled_;
  if (spellings_.contains(label)) return true;
  const std::string& spelling =
      spelling_of_key_.try_emplace(KeyOfLabel(label), label).first->second;
  if (spelling != label && Compose(spelling) != Compose(label)) {
    Note(
        "cluster labels that differ only in case or spaces, or as 1 and 1.0 "
        "do, are one cluster; "
        "--exact-labels keeps them apart",
        document.origin);
  }
  spellings_.insert(spelling);
  label = spelling;
  return true;
}

bool InputSurvey::IsNewId(const Document& document) {
  return ids_.insert(Checksum(document.metadata.id, Checksum(document.cluster)))
      .second;
}

absl::Status InputSurvey::CheckNamedColumns() const {
  const auto missing = [](absl::string_view flag, absl::string_view name) {
    return absl::InvalidArgumentError(
        absl::StrCat(flag, ": no input has the column ", Quoted(name)));
  };
  for (size_t field = 0; field < kFieldNames.size(); ++field) {
    if (!options_.columns[field].empty() && taken_[field].empty()) {
      return missing(ColumnFlag(field), options_.columns[field]);
    }
  }
  for (size_t i = 0; i < ignored_was_seen_.size(); ++i) {
    if (!ignored_was_seen_[i]) {
      return missing("--ignore-column", options_.ignored_columns[i]);
    }
  }
  return absl::OkStatus();
}

std::string InputSurvey::DescribeColumns() const {
  std::vector<std::string> parts;
  for (size_t field = 0; field < kFieldNames.size(); ++field) {
    if (taken_[field].empty()) continue;
    parts.push_back(absl::StrCat(
        kFieldNames[field], " from ",
        absl::StrJoin(taken_[field], " and ",
                      [](std::string* list, const std::string& name) {
                        *list += Quoted(name);
                      })));
  }
  if (parts.empty()) return "";
  const bool is_undated = taken_[static_cast<size_t>(Field::kTime)].empty() &&
                          taken_[static_cast<size_t>(Field::kPath)].empty();
  return absl::StrCat("took ", absl::StrJoin(parts, ", "),
                      is_undated ? "; found no column of times" : "");
}

absl::Status InputSurvey::Finish() const {
  RETURN_IF_ERROR(CheckNamedColumns());
  if (unclustered_ > 0 && labelled_ + unlabelled_.rows == 0) {
    return absl::InvalidArgumentError(
        "every document has the cluster -1, which means \"in no cluster\"; "
        "--exact-labels keeps them");
  }
  const auto cluster = static_cast<size_t>(Field::kCluster);
  const bool all_are_alone =
      labelled_ > 1 && labelled_ == spelling_of_key_.size();
  if (all_are_alone && options_.columns[cluster].empty() &&
      !IsOwnName(*taken_[cluster].begin(), Field::kCluster)) {
    const std::string name = Quoted(*taken_[cluster].begin());
    return absl::InvalidArgumentError(absl::StrCat(
        "no two rows have the same ", name,
        ", so each would be a cluster of one; say --id-column ", name,
        " if it names documents, or else --cluster-column ", name));
  }
  if (!options_.note) return absl::OkStatus();
  if (const std::string line = DescribeColumns(); !line.empty()) {
    options_.note(line);
  }
  if (all_are_alone) {
    options_.note(
        absl::StrCat("no two rows have the same cluster, so none are compared; "
                     "to order them together say --ignore-column ",
                     Quoted(*taken_[cluster].begin())));
  }
  for (const auto& [note, tally] : notes_) {
    options_.note(note + RowsSuffix(tally.rows, tally.first));
  }
  if (unlabelled_.rows > 0 && labelled_ > 0) {
    options_.note("documents with an empty cluster are ordered together" +
                  RowsSuffix(unlabelled_.rows, unlabelled_.first));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
