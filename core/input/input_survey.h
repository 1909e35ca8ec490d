#ifndef DOCDYN_CORE_INPUT_INPUT_SURVEY_H_
#define DOCDYN_CORE_INPUT_INPUT_SURVEY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/document/document.h"
#include "core/input/columns.h"
#include "core/input/input_options.h"

namespace docdyn {

// What only all the rows of all the inputs can show: which columns were taken,
// whether they were the right ones, and what the user should be told.
class InputSurvey {
 public:
  // `options` must outlive the survey.
  explicit InputSurvey(const InputOptions& options);

  void AddColumns(absl::Span<const std::string> names, const Columns& columns);

  // Counts a row under `note`. Rows with the same note share one line.
  void Note(absl::string_view note, absl::string_view origin);

  // For a row that has a column of clusters. Spells its label as the earlier
  // rows did, or returns false if the label says that it is in no cluster.
  bool AdmitLabel(Document& document);
  size_t unclustered_count() const { return unclustered_; }

  // Whether no row so far had this cluster and id. Rows are remembered only if
  // this is asked.
  bool IsNewId(const Document& document);

  // Gives the notes to InputOptions::note, or fails with a question.
  absl::Status Finish() const;

 private:
  struct Tally {
    size_t rows = 0;
    std::string first;
  };

  absl::Status CheckNamedColumns() const;
  std::string DescribeColumns() const;

  const InputOptions& options_;
  std::array<std::set<std::string>, kFieldNames.size()> taken_;
  std::vector<bool> ignored_was_seen_;
  std::map<std::string, Tally, std::less<>> notes_;

  // The first spelling of each label, by what is compared of it; and all those
  // spellings, which most rows repeat.
  absl::flat_hash_map<std::string, std::string> spelling_of_key_;
  absl::flat_hash_set<std::string> spellings_;
  size_t labelled_ = 0;
  size_t unclustered_ = 0;
  Tally unlabelled_;
  absl::flat_hash_set<uint64_t> ids_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_INPUT_SURVEY_H_
