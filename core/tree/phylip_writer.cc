#include "core/tree/phylip_writer.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/status_macros.h"

namespace docdyn {

absl::Status WritePhylipMatrix(
    const MatrixStream& matrix, absl::Span<const std::string> names,
    absl::FunctionRef<absl::Status(absl::string_view)> write) {
  constexpr size_t kPieceBytes = size_t{1} << 20;
  std::string text = absl::StrFormat("%5d\n", matrix.size);
  RETURN_IF_ERROR(matrix.read(
      [&](size_t first_row, const DistanceMatrix& band) -> absl::Status {
        for (size_t row = 0; row < band.rows(); ++row) {
          absl::StrAppendFormat(&text, "%-10s", names[first_row + row]);
          for (size_t column = 0; column < band.columns(); ++column) {
            absl::StrAppend(&text, " ", band.At(row, column));
          }
          text += '\n';
          if (text.size() >= kPieceBytes) {
            RETURN_IF_ERROR(write(text));
            text.clear();
          }
        }
        return absl::OkStatus();
      }));
  return write(text);
}

}  // namespace docdyn
