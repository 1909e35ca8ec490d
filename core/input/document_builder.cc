#include "core/input/document_builder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/input/dated_name.h"
#include "core/input/time_reader.h"

namespace docdyn {
namespace {

absl::string_view TrimmedValue(const Record::Cell& cell) {
  absl::string_view value = cell.value.value_or("");
  // Fixed-width exports pad with NULs.
  while (!value.empty() && value.back() == '\0') value.remove_suffix(1);
  return absl::StripAsciiWhitespace(value);
}

absl::StatusOr<bool> ParseRootMark(absl::string_view mark) {
  bool is_root = absl::EqualsIgnoreCase(mark, "x");
  if (is_root || IsMissing(mark) ||
      absl::SimpleAtob(absl::StripSuffix(mark, ".0"), &is_root)) {
    return is_root;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "root must be true or false, not ", Quoted(mark),
      "; if the column means something else, say --ignore-column root"));
}

absl::string_view ValueAt(const Record& record, std::optional<size_t> place) {
  return place ? TrimmedValue(record.cells[*place]) : "";
}

// Where an ellipsis near the end of `text` starts. A link or a count such as
// "[+1200 chars]" may follow it.
std::optional<size_t> FindCut(absl::string_view text) {
  constexpr size_t kLongestTail = 40;
  const size_t from = text.size() - std::min(text.size(), kLongestTail);
  const size_t cut = std::min(text.find("…", from), text.find("...", from));
  if (cut == absl::string_view::npos) return std::nullopt;
  return cut;
}

// Whether `text` is only the start of `whole`. One that stops between words and
// near the end may have been cleaned of a footer.
bool IsCutOff(absl::string_view text, absl::string_view whole) {
  if (whole.size() <= text.size()) return false;
  if (absl::StartsWith(whole, text)) {
    return whole.size() > 2 * text.size() ||
           (absl::ascii_isalnum(whole[text.size()]) &&
            absl::ascii_isalnum(text.back()));
  }
  const std::optional<size_t> cut = FindCut(text);
  return cut &&
         absl::StartsWith(whole, absl::StripSuffix(text.substr(0, *cut), "["));
}

// Whether `text` may be a mere headline of `other`. A page's markup makes it
// much longer than its own text, too.
bool IsOutgrown(absl::string_view text, absl::string_view other) {
  constexpr size_t kLongestHeadline = 200;
  return other.size() > 4 * text.size() &&
         (text.size() <= kLongestHeadline || !absl::StrContains(other, "</"));
}

// Whether a cell is a whole number of so few digits.
bool IsShortNumber(absl::string_view cell, size_t most_digits) {
  cell = absl::StripSuffix(cell, ".0");
  return cell.size() <= most_digits && IsDigits(cell);
}

}  // namespace

absl::Status DocumentBuilder::Add(const Record& record) {
  FindColumns(record);
  ++rows_;
  if (!columns_->Find(Field::kText) && !columns_->Find(Field::kPath)) {
    ASSIGN_OR_RETURN(const bool is_document, ExcuseMissingText(record));
    if (!is_document) return absl::OkStatus();
  } else {
    RETURN_IF_ERROR(WithContext(columns_->status(), record.origin));
  }
  TimeQueue::Entry entry = {.document = {.origin = record.origin}};
  Document& document = entry.document;
  document.cluster = std::string(Value(record, Field::kCluster));
  if (columns_->Find(Field::kCluster) && !survey_.AdmitLabel(document)) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(WithContext(Fill(record, document), record.origin));
  if (document.metadata.id.empty()) {
    // The id will be a digest, which does not lead back to the input.
    document.metadata.extra.try_emplace(kRowField, absl::StrCat(rows_));
  }
  FillTime(record, entry);
  FillRivalYear(record, entry);
  return queue_.Add(std::move(entry));
}

absl::Status DocumentBuilder::Finish() {
  // So many are no accident: their text is under some other name.
  if (3 * textless_rows_ > rows_) return first_textless_;
  if (2 * outgrown_rows_ > rows_) return first_outgrown_;
  return queue_.Finish();
}

void DocumentBuilder::FindColumns(const Record& record) {
  if (columns_ && std::ranges::equal(record.cells, names_,
                                     [](const auto& cell, const auto& name) {
                                       return cell.name == name;
                                     })) {
    return;
  }
  names_.clear();
  for (const Record::Cell& cell : record.cells) names_.emplace_back(cell.name);
  columns_.emplace(names_, options_);
  survey_.AddColumns(names_, *columns_);
  saw_text_column_ |= columns_->Find(Field::kText).has_value();
}

absl::StatusOr<bool> DocumentBuilder::ExcuseMissingText(const Record& record) {
  constexpr size_t kEnoughToJudge = 100;
  if (textless_rows_++ == 0) {
    std::string message(columns_->status().message());
    const auto list = std::ranges::find_if(record.cells, [](const auto& cell) {
      return cell.is_list && absl::StartsWith(cell.value.value_or(""), "[{");
    });
    if (list != record.cells.end()) {
      absl::StrAppend(&message, "; if the documents are in ",
                      Quoted(list->name), ", take that list out, as jq can");
    }
    first_textless_ =
        WithContext(absl::InvalidArgumentError(message), record.origin);
  }
  if (textless_rows_ == rows_ && rows_ >= kEnoughToJudge)
    return first_textless_;
  if (columns_->Find(Field::kId) || columns_->Find(Field::kTime)) return true;
  survey_.Note("a row with no text, id or time is left out", record.origin);
  return false;
}

absl::string_view DocumentBuilder::Value(const Record& record,
                                         Field field) const {
  return ValueAt(record, columns_->Find(field));
}

absl::Status DocumentBuilder::Fill(const Record& record, Document& document) {
  document.group = std::string(Value(record, Field::kGroup));
  document.metadata.id = std::string(Value(record, Field::kId));
  document.metadata.source = std::string(Value(record, Field::kSource));
  ASSIGN_OR_RETURN(document.root, ParseRootMark(Value(record, Field::kRoot)));
  if (const std::optional<size_t> rival = columns_->id_rival();
      rival && !document.metadata.id.empty() && !survey_.IsNewId(document)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "an earlier document of this cluster has the same id, ",
        Quoted(document.metadata.id), "; if ", Quoted(names_[*rival]),
        " tells them apart, say --id-column ", Quoted(names_[*rival])));
  }
  std::optional<size_t> text_place = columns_->Find(Field::kText);
  if (text_place) {
    ASSIGN_OR_RETURN(text_place, ChooseText(record, *text_place));
  }
  for (const auto& [place, name] : columns_->extras()) {
    const absl::string_view value = TrimmedValue(record.cells[place]);
    if (!value.empty() && place != text_place) {
      document.metadata.extra.emplace(name, value);
    }
  }
  if (ValueAt(record, text_place).empty() && OpensPath(record)) {
    const absl::string_view path = Value(record, Field::kPath);
    if (!path.empty()) return load_(path, document);
    if (!text_place) return absl::InvalidArgumentError("the path is empty");
  }
  return FillText(record, text_place, document);
}

// Beside a text, a "filename" is mostly where a crawler saved the whole row.
bool DocumentBuilder::OpensPath(const Record& record) const {
  return columns_->Find(Field::kPath) &&
         (!saw_text_column_ || !columns_->path_is_guessed() ||
          absl::EndsWithIgnoreCase(Value(record, Field::kPath), ".txt"));
}

// The column with this row's whole text: that at `place`, or a rival.
absl::StatusOr<size_t> DocumentBuilder::ChooseText(const Record& record,
                                                   size_t place) {
  for (const auto [rival, is_named_full] : columns_->text_rivals()) {
    const absl::string_view text = ValueAt(record, place);
    const absl::string_view other = ValueAt(record, rival);
    if (other.size() <= text.size() || record.cells[rival].is_list) continue;
    const bool is_cut_off =
        IsCutOff(text, other) ||
        (is_named_full && (FindCut(text) || absl::StartsWith(other, text)));
    const auto question = [&, longer = rival] {
      return absl::InvalidArgumentError(
          absl::StrCat("both ", Quoted(names_[place]), " and the much longer ",
                       Quoted(names_[longer]),
                       " could be the text; choose with --text-column"));
    };
    if (is_cut_off) {
      survey_.Note(
          absl::StrCat("took the text from ", Quoted(names_[rival]), " where ",
                       Quoted(names_[place]), " is empty or cut off"),
          record.origin);
      place = rival;
    } else if (is_named_full && other.size() > 2 * text.size()) {
      return question();
    } else if (IsOutgrown(text, other) && outgrown_rows_++ == 0) {
      first_outgrown_ = WithContext(question(), record.origin);
    }
  }
  return place;
}

absl::Status DocumentBuilder::FillText(const Record& record,
                                       std::optional<size_t> place,
                                       Document& document) {
  if (place && record.cells[*place].is_list) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(names_[*place]),
        " is a list, and a text must be a string; join tokens with spaces and "
        "say --tokenizer whitespace"));
  }
  if (place)
    document.text = std::string(record.cells[*place].value.value_or(""));
  if (document.text.empty()) {
    survey_.Note("a row with no text is kept as an empty document",
                 record.origin);
  } else if (absl::EndsWith(document.text, " chars]") &&
             FindCut(document.text)) {
    survey_.Note("the source cut the text off, so only its start is compared",
                 record.origin);
  }
  return absl::OkStatus();
}

void DocumentBuilder::FillTime(const Record& record,
                               TimeQueue::Entry& entry) const {
  WrittenTime& written = entry.written;
  const std::optional<size_t> time = columns_->Find(Field::kTime);
  absl::Span<const size_t> parts = columns_->date_as_day();
  if (parts.empty() || !IsShortNumber(ValueAt(record, parts.back()), 2)) {
    parts = columns_->date();
  }
  for (const size_t place : parts) {
    // A column of numbers with gaps is saved by pandas as 2002.0.
    const absl::string_view part =
        absl::StripSuffix(ValueAt(record, place), ".0");
    if (IsMissing(part)) break;
    if (!written.date.empty()) written.date += part.size() == 1 ? "-0" : "-";
    absl::StrAppend(&written.date, part);
  }
  if (parts.empty()) {
    written.date = std::string(ValueAt(record, time));
  } else if (parts.back() != time) {
    written.time = std::string(ValueAt(record, time));
  }
  written.zone = std::string(ValueAt(record, columns_->zone()));
  written.not_before = std::string(ValueAt(record, columns_->not_before()));
  written.not_after = std::string(ValueAt(record, columns_->not_after()));
  if (parts.empty() && !time && !columns_->not_before() &&
      !columns_->not_after() && !columns_->Find(Field::kText)) {
    written.date =
        TimeInFileName(std::string(Value(record, Field::kPath)), options_);
  }
}

// A small number beside a year may be an hour or a day, and no year itself.
void DocumentBuilder::FillRivalYear(const Record& record,
                                    TimeQueue::Entry& entry) const {
  const std::optional<size_t> time = columns_->Find(Field::kTime);
  const std::optional<size_t> year = columns_->year_rival();
  if (year && time &&
      (columns_->time_may_be_of_storage() ||
       IsShortNumber(entry.written.date, 3))) {
    entry.year = std::string(ValueAt(record, year));
    entry.question =
        absl::StrCat(Quoted(names_[*time]), " and ", Quoted(names_[*year]),
                     " are years apart; choose the time with --time-column");
  }
}

}  // namespace docdyn
