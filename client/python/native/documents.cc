// Reads documents by the command's rules, which are in core/input.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "client/cli/input_flags.h"
#include "client/python/native/calls.h"
#include "core/base/status_macros.h"
#include "core/document/timestamp.h"
#include "core/input/read_documents.h"
#include "core/input/read_rows.h"
#include "engine/messages.h"

namespace docdyn::python {
namespace {

// A name, a value unless it is missing, and whether that is a list's JSON.
using RowCell = std::tuple<std::string, std::optional<std::string>, bool>;
using OriginAndCells = std::pair<std::string, std::vector<RowCell>>;

std::vector<std::string> InputFlagNames() {
  CLI::App parser;
  parser.set_help_flag();  // Removes it.
  InputOptions unused;
  cli::AddInputFlags(parser, unused);
  std::vector<std::string> names;
  for (const CLI::Option* flag : parser.get_options()) {
    names.push_back(flag->get_name());
  }
  return names;
}

InputOptions ParseInputFlags(std::vector<std::string> flags,
                             const py::function& note) {
  CLI::App parser;
  InputOptions options;
  cli::AddInputFlags(parser, options);
  options.note = [note](absl::string_view text) { note(Decoded(text)); };
  std::ranges::reverse(flags);  // As CLI11 wants them.
  try {
    parser.parse(flags);
  } catch (const CLI::ParseError& error) {
    RaiseIfError(absl::InvalidArgumentError(error.what()));
  }
  return options;
}

absl::Status FeedRows(const py::iterable& rows, RecordFn add) {
  for (const py::handle row : rows) {
    auto [origin, cells] = row.cast<OriginAndCells>();
    Record record = {.origin = std::move(origin)};
    for (const auto& [name, value, is_list] : cells) {
      record.cells.push_back({name, value, is_list});
    }
    RETURN_IF_ERROR(add(record));
  }
  return absl::OkStatus();
}

// `source` is a path, as bytes, or else rows.
void ReadInput(const py::object& source, std::vector<std::string> flags,
               const py::function& consume, const py::function& note) {
  const InputOptions options = ParseInputFlags(std::move(flags), note);
  const auto hand_over = [&](Document document) {
    // A file's name, and so an origin, may be any bytes.
    document.origin = Decoded(document.origin);
    consume(py::bytes(ToProto(std::move(document)).SerializeAsString()));
    return absl::OkStatus();
  };
  if (py::isinstance<py::bytes>(source)) {
    RaiseIfError(
        ReadDocuments({source.cast<std::string>()}, options, hand_over));
  } else {
    const auto rows = [&](RecordFn add) { return FeedRows(source, add); };
    RaiseIfError(ReadRows(rows, options, hand_over));
  }
}

std::vector<int64_t> StartMicroseconds(const std::vector<std::string>& times) {
  std::vector<int64_t> starts;
  starts.reserve(times.size());
  for (const std::string& time : times) {
    starts.push_back(
        absl::ToUnixMicros(ValueOrRaise(ParseTimestamp(time)).start));
  }
  return starts;
}

}  // namespace

void AddDocumentCalls(py::module_& module) {
  module.def("input_flags", InputFlagNames);
  module.def("read_input", ReadInput);
  module.def("start_microseconds", StartMicroseconds);
}

}  // namespace docdyn::python
