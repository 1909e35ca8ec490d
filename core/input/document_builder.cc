#include "core/input/document_builder.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/input/dated_name.h"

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

}  // namespace

absl::Status DocumentBuilder::Add(const Record& record) {
  Document document = {.origin = record.origin};
  absl::Status status = FindColumns(record);
  if (status.ok()) status = Fill(record, document);
  RETURN_IF_ERROR(WithContext(status, record.origin));
  ++rows_;
  if (document.metadata.id.empty()) {
    // The id will be a digest, which does not lead back to the input.
    document.metadata.extra.try_emplace(kRowField, absl::StrCat(rows_));
  }
  RETURN_IF_ERROR(DateAndEmit(std::move(document), TimeOf(record)));
  return times_.has_learned_order() ? EmitWaiting() : absl::OkStatus();
}

absl::Status DocumentBuilder::Finish() {
  if (waiting_.empty()) return absl::OkStatus();
  const auto& [document, time] = waiting_.front();
  return WithContext(
      absl::InvalidArgumentError(times_.Read(time).status().message()),
      document.origin);
}

absl::Status DocumentBuilder::FindColumns(const Record& record) {
  if (!columns_ || !std::ranges::equal(record.cells, names_,
                                       [](const auto& cell, const auto& name) {
                                         return cell.name == name;
                                       })) {
    names_.clear();
    for (const Record::Cell& cell : record.cells)
      names_.emplace_back(cell.name);
    columns_.emplace(names_, options_);
    for (size_t field = 0; field < kFieldNames.size(); ++field) {
      if (columns_->Find(static_cast<Field>(field))) fields_seen_.set(field);
    }
  }
  if (columns_->Find(Field::kText) || columns_->status().ok()) {
    return columns_->status();
  }
  for (const Record::Cell& cell : record.cells) {
    if (!cell.is_list || !absl::StartsWith(*cell.value, "[{")) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(columns_->status().message(), "; if the documents are in ",
                     Quoted(cell.name), ", take that list out, as jq can"));
  }
  return columns_->status();
}

absl::string_view DocumentBuilder::Value(const Record& record,
                                         Field field) const {
  const std::optional<size_t> place = columns_->Find(field);
  return place ? TrimmedValue(record.cells[*place]) : "";
}

absl::Status DocumentBuilder::Fill(const Record& record,
                                   Document& document) const {
  document.cluster = std::string(Value(record, Field::kCluster));
  document.group = std::string(Value(record, Field::kGroup));
  document.metadata.id = std::string(Value(record, Field::kId));
  document.metadata.source = std::string(Value(record, Field::kSource));
  ASSIGN_OR_RETURN(document.root, ParseRootMark(Value(record, Field::kRoot)));
  for (const auto& [place, name] : columns_->extras()) {
    const absl::string_view value = TrimmedValue(record.cells[place]);
    if (!value.empty()) document.metadata.extra.emplace(name, value);
  }

  const absl::string_view path = Value(record, Field::kPath);
  if (!path.empty() && Value(record, Field::kText).empty()) {
    return load_(path, document);
  }
  const std::optional<size_t> place = columns_->Find(Field::kText);
  if (!place) return absl::InvalidArgumentError("the path is empty");
  const Record::Cell& text = record.cells[*place];
  if (text.is_list) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(text.name),
        " is a list, and a text must be a string; join tokens with spaces and "
        "say --tokenizer whitespace"));
  }
  document.text = std::string(text.value.value_or(""));
  return absl::OkStatus();
}

std::string DocumentBuilder::TimeOf(const Record& record) const {
  const absl::string_view time = Value(record, Field::kTime);
  if (const absl::Span<const size_t> parts = columns_->date(); !parts.empty()) {
    std::string date;
    for (const size_t place : parts) {
      // A column of numbers with gaps is saved by pandas as 2002.0.
      const absl::string_view part =
          absl::StripSuffix(TrimmedValue(record.cells[place]), ".0");
      if (IsMissing(part)) break;
      if (!date.empty()) date += part.size() == 1 ? "-0" : "-";
      absl::StrAppend(&date, part);
    }
    return times_.Combine(date, time);
  }
  if (columns_->Find(Field::kTime) || columns_->Find(Field::kText)) {
    return std::string(time);
  }
  return TimeInFileName(std::string(Value(record, Field::kPath)), options_);
}

absl::Status DocumentBuilder::DateAndEmit(Document document,
                                          absl::string_view time) {
  constexpr size_t kMaxWaitingBytes = 256'000'000;
  if (IsMissing(time)) return emit_(std::move(document));
  const absl::StatusOr<Timestamp> read = times_.Read(time);
  if (absl::IsFailedPrecondition(read.status())) {
    waiting_bytes_ += sizeof(Document) + document.text.size() + time.size() +
                      MetadataBytes(document);
    waiting_.emplace_back(std::move(document), time);
    return waiting_bytes_ > kMaxWaitingBytes ? Finish() : absl::OkStatus();
  }
  RETURN_IF_ERROR(WithContext(read.status(), document.origin));
  document.metadata.time = *read;
  return emit_(std::move(document));
}

absl::Status DocumentBuilder::EmitWaiting() {
  for (auto& [document, time] : std::exchange(waiting_, {})) {
    RETURN_IF_ERROR(DateAndEmit(std::move(document), time));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
