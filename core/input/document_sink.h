#ifndef DOCDYN_CORE_INPUT_DOCUMENT_SINK_H_
#define DOCDYN_CORE_INPUT_DOCUMENT_SINK_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "core/document/document.h"
#include "core/input/input_options.h"
#include "core/input/input_survey.h"
#include "core/input/read_documents.h"

namespace docdyn {

// The last step for the documents of every input: gives them ids and the roots
// that the options name, and checks their limits.
class DocumentSink {
 public:
  // The arguments must outlive the sink.
  DocumentSink(const InputOptions& options, DocumentFn consume);

  absl::Status Add(Document document);

  // Gives the notes. Fails if an option named a root or a column that is not
  // there, or if the survey has a question.
  absl::Status Finish();

  size_t count() const { return count_ + survey_.unclustered_count(); }

  InputSurvey& survey() { return survey_; }

 private:
  std::string MakeId(const Document& document);
  bool RepeatsEarlierRow(const Document& document);
  bool IsNamedRoot(const Document& document);

  const InputOptions& options_;
  DocumentFn consume_;
  InputSurvey survey_;
  size_t count_ = 0;
  absl::flat_hash_map<uint64_t, uint32_t> copies_;  // Of each made id.
  absl::flat_hash_set<uint64_t>
      rows_;  // Digests of those that came with an id.

  absl::flat_hash_map<std::string, bool> root_was_found_;
  absl::flat_hash_set<std::string> rerooted_clusters_;
  // Roots by their files' word, held until no named root can replace them.
  std::vector<Document> marked_roots_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_DOCUMENT_SINK_H_
