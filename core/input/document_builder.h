#ifndef DOCDYN_CORE_INPUT_DOCUMENT_BUILDER_H_
#define DOCDYN_CORE_INPUT_DOCUMENT_BUILDER_H_

#include <bitset>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/document/document.h"
#include "core/input/columns.h"
#include "core/input/input_options.h"
#include "core/input/record.h"
#include "core/input/time_reader.h"

namespace docdyn {

// The extra field that numbers a file's documents from 1, if they have no id.
inline constexpr char kRowField[] = "input_row";

// Turns the records of one file into documents. It leaves the cluster and the
// id empty where a record gives none.
class DocumentBuilder {
 public:
  // Gives a document the text of the file that its record names.
  using LoadFn =
      absl::FunctionRef<absl::Status(absl::string_view path, Document&)>;
  using EmitFn = absl::FunctionRef<absl::Status(Document)>;

  // The arguments must outlive the builder.
  DocumentBuilder(const InputOptions& options, LoadFn load, EmitFn emit)
      : options_(options), load_(load), emit_(emit), times_(options) {}

  absl::Status Add(const Record& record);

  // Fails if a document still waits for its date to be settled.
  absl::Status Finish();

  // The fields that some record had a column for.
  std::bitset<kFieldNames.size()> fields_seen() const { return fields_seen_; }

 private:
  absl::Status FindColumns(const Record& record);
  // Sets all but the time.
  absl::Status Fill(const Record& record, Document& document) const;
  absl::string_view Value(const Record& record, Field field) const;
  std::string TimeOf(const Record& record) const;
  absl::Status DateAndEmit(Document document, absl::string_view time);
  absl::Status EmitWaiting();

  const InputOptions& options_;
  LoadFn load_;
  EmitFn emit_;
  TimeReader times_;
  size_t rows_ = 0;

  // Those of the last record, which the next nearly always shares.
  std::vector<std::string> names_;
  std::optional<Columns> columns_;
  std::bitset<kFieldNames.size()> fields_seen_;

  // Documents with a date such as 01/02/2002, until another shows the order.
  std::vector<std::pair<Document, std::string>> waiting_;
  size_t waiting_bytes_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_DOCUMENT_BUILDER_H_
