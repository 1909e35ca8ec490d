#ifndef DOCDYN_CORE_INPUT_DOCUMENT_BUILDER_H_
#define DOCDYN_CORE_INPUT_DOCUMENT_BUILDER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/document.h"
#include "core/input/columns.h"
#include "core/input/input_options.h"
#include "core/input/input_survey.h"
#include "core/input/record.h"
#include "core/input/time_queue.h"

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
  using EmitFn = TimeQueue::EmitFn;

  // The arguments must outlive the builder.
  DocumentBuilder(const InputOptions& options, InputSurvey& survey, LoadFn load,
                  EmitFn emit)
      : options_(options),
        survey_(survey),
        load_(load),
        queue_(options, emit) {}

  absl::Status Add(const Record& record);

  // Hands on the documents that waited for their times to be settled.
  absl::Status Finish();

 private:
  void FindColumns(const Record& record);
  // Whether a record with no column for a text or a path is a document anyway.
  absl::StatusOr<bool> ExcuseMissingText(const Record& record);
  // Sets all but the time.
  absl::Status Fill(const Record& record, Document& document);
  absl::Status FillText(const Record& record, std::optional<size_t> place,
                        Document& document);
  absl::StatusOr<size_t> ChooseText(const Record& record, size_t place);
  bool OpensPath(const Record& record) const;
  absl::string_view Value(const Record& record, Field field) const;
  void FillTime(const Record& record, TimeQueue::Entry& entry) const;
  void FillRivalYear(const Record& record, TimeQueue::Entry& entry) const;

  const InputOptions& options_;
  InputSurvey& survey_;
  LoadFn load_;
  TimeQueue queue_;
  size_t rows_ = 0;

  // Those of the last record, which the next nearly always shares.
  std::vector<std::string> names_;
  std::optional<Columns> columns_;
  bool saw_text_column_ = false;

  size_t textless_rows_ = 0;
  absl::Status first_textless_;  // The error, should they be many.

  // Rows whose text may be only a headline, and the question should most be so.
  size_t outgrown_rows_ = 0;
  absl::Status first_outgrown_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_DOCUMENT_BUILDER_H_
