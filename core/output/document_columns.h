#ifndef DOCDYN_CORE_OUTPUT_DOCUMENT_COLUMNS_H_
#define DOCDYN_CORE_OUTPUT_DOCUMENT_COLUMNS_H_

// What the tables say of each document: the columns of timeline.tsv after
// `cluster`, which an exported tree's metadata shares.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/cluster_result.h"
#include "core/document/timestamp.h"
#include "core/output/study.h"
#include "core/output/tsv.h"

namespace docdyn {

// An extra field whose name is taken gets the prefix "field_".
std::vector<std::string> DocumentColumns(const StudyInfo& info);

// Adds those columns' cells for one document, and ends the row.
void AddDocumentRow(const StudyInfo& info, const ClusterResult& result,
                    size_t index, Tsv& table);

// A document's estimated time, to the second, or else its own.
std::optional<Timestamp> BestTime(const DocumentResult& document);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_DOCUMENT_COLUMNS_H_
