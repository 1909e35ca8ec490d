#ifndef DOCDYN_CORE_TREE_PHYLIP_WRITER_H_
#define DOCDYN_CORE_TREE_PHYLIP_WRITER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/distance/matrix.h"

namespace docdyn {

// Hands `write` a square PHYLIP distance file, piece by piece. `names` has one
// entry for each row, with no white space. A name is padded to ten columns and
// never cut, so PHYLIP itself reads the file if none is longer.
absl::Status WritePhylipMatrix(
    const MatrixStream& matrix, absl::Span<const std::string> names,
    absl::FunctionRef<absl::Status(absl::string_view)> write);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_PHYLIP_WRITER_H_
