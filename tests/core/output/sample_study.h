#ifndef DOCDYN_TESTS_CORE_OUTPUT_SAMPLE_STUDY_H_
#define DOCDYN_TESTS_CORE_OUTPUT_SAMPLE_STUDY_H_

// Made-up results that use every field, for the tests of what writes them.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/cluster_result.h"
#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

// The methods are tree, tree-summ2 and length; the extra fields desk and time.
StudyInfo SampleInfo(size_t clusters = 1);

// A chain of documents "d0", "d1"..., each made from the one before and a day
// later. Every third has no date. The results depend on the arguments alone.
ClusterResult SampleResult(const std::string& name, size_t documents);

ClusterResult FailedResult(const std::string& name);

// The distance from i to j is |i - j| times `step`.
DistanceMatrix SampleMatrix(size_t size, uint32_t step = 3);

// `matrix`, which must outlive the stream, in bands of `rows` rows.
MatrixStream InBands(const DistanceMatrix& matrix, size_t rows);

// Writes results.h5 with a SampleMatrix for each cluster that did not fail.
absl::Status WriteSampleFile(const Path& path,
                             const std::vector<ClusterResult>& results);

// Every stored field, exactly, so that two results can be compared as text.
std::string Describe(const ClusterResult& result);

// The text is `prefix`, then "v" and the document's index, then "w1 w2..." up
// to its word count. Only the second document has extra fields.
Original SampleOriginal(const DocumentResult& document,
                        const std::string& prefix = "");

// The rows of a TSV file, with their tabs shown as '|'.
std::vector<std::string> ReadTable(const Path& path);

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_OUTPUT_SAMPLE_STUDY_H_
