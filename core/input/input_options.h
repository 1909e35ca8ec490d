#ifndef DOCDYN_CORE_INPUT_INPUT_OPTIONS_H_
#define DOCDYN_CORE_INPUT_INPUT_OPTIONS_H_

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/document/time_numbers.h"
#include "core/document/timestamp.h"

namespace docdyn {

enum class InputFormat { kDetect, kJson, kTable, kMarkup, kText };

// Whether a table's quotes enclose cells, or are part of the text.
enum class Quoting { kDetect, kCsv, kNone };

// What a column can mean.
enum class Field { kText, kPath, kId, kCluster, kGroup, kTime, kSource, kRoot };
inline constexpr std::array<absl::string_view, 8> kFieldNames = {
    "text", "path", "id", "cluster", "group", "time", "source", "root"};

// Settles what an input leaves open.
struct InputOptions {
  std::string& column(Field field) {
    return columns[static_cast<size_t>(field)];
  }

  InputFormat format = InputFormat::kDetect;
  Quoting quoting = Quoting::kDetect;
  // Of files without a byte-order mark, by any of ICU's names. Empty for UTF-8.
  std::string encoding;

  // The column of each field; or empty, to look for its usual names.
  std::array<std::string, kFieldNames.size()> columns;
  std::vector<std::string> ignored_columns;

  DateOrder date_order = DateOrder::kUnknown;
  std::string time_format;  // As for strptime(3); or empty, for the usual ones.
  TimeUnit time_unit = TimeUnit::kUnknown;  // Of times that are a bare number.
  std::string locale;  // The language of months' names; or empty, for any.
  std::vector<std::string> zones;  // Each is like "IST=+05:30".

  // Each is an id, or "cluster/id". It replaces any root that its cluster has.
  std::vector<std::string> roots;
  // Whether documents that name no cluster take their file's name for one.
  bool cluster_per_file = false;
  // Whether "-1" is a cluster like any other, and "Pier" is not "PIER".
  bool exact_labels = false;
  // Whether a column of paths is opened, or only carried to the output.
  bool opens_paths = true;
  // Where paths and links may lead, besides the input's own folder.
  std::vector<Path> allowed_folders;
  // If set, it is told of each file that is about to be read, and may refuse.
  std::function<absl::Status(const Path&)> before_reading;
  // If set, it is given a line about each choice that the user should know of.
  std::function<void(absl::string_view)> note;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_INPUT_OPTIONS_H_
