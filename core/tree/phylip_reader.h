#ifndef DOCDYN_CORE_TREE_PHYLIP_READER_H_
#define DOCDYN_CORE_TREE_PHYLIP_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/file.h"
#include "core/tree/fit.h"

namespace docdyn {

struct LabeledMatrix {
  std::vector<std::string> labels;
  AnyMatrix distances;
};

// Asked before a matrix of `rows` rows and `bytes` bytes is allocated. An error
// stops the reading.
using AdmitMatrixFn =
    absl::FunctionRef<absl::Status(size_t rows, uint64_t bytes)>;

// Reads a PHYLIP distance file: a square or either triangle, with or without
// the diagonal; names in ten columns, or up to the first space or tab; rows
// wrapped over any number of lines; or a table with named rows and columns. A
// matrix that a tree cannot be fitted to is INVALID_ARGUMENT, with the line or
// cell at fault. Entries take 16 bits if all of them fit.
absl::StatusOr<LabeledMatrix> ReadPhylipMatrix(const Path& path,
                                               AdmitMatrixFn admit);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_PHYLIP_READER_H_
