#include "client/cli/input_flags.h"

#include <iostream>
#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/document/date_words.h"
#include "core/document/time_format.h"
#include "core/input/byte_stream.h"
#include "core/input/columns.h"
#include "core/input/time_reader.h"
#include "rpc/accepting.h"

namespace docdyn::cli {
namespace {

// Adds a flag whose value is one of the names in `choices`.
template <typename Choice>
CLI::Option* AddInputChoice(CLI::App& parser, const std::string& flag,
                            const std::map<std::string, Choice>& choices,
                            Choice& choice, const std::string& description) {
  return parser
      .add_option_function<std::string>(
          flag,
          [choices, &choice](const std::string& name) {
            choice = choices.at(name);
          },
          description)
      ->check(CLI::IsMember(choices).description(""));
}

}  // namespace

void AddInputFlags(CLI::App& parser, InputOptions& options) {
  options.note = [](absl::string_view note) {
    std::cerr << "note: " << note << '\n';
  };
  const auto add = [](CLI::Option* option, const std::string& value_name) {
    // A flag that may be repeated must not swallow the inputs after it.
    return option->group("Input")
        ->type_name(value_name)
        ->allow_extra_args(false);
  };
  add(parser.add_option("--root", options.roots,
                        "The first document, as ID or CLUSTER/ID; repeat for "
                        "more clusters"),
      "ID");
  for (size_t field = 0; field < kFieldNames.size(); ++field) {
    add(parser.add_option(
            ColumnFlag(field), options.columns[field],
            absl::StrCat("The column that holds the ", kFieldNames[field])),
        "NAME");
  }
  add(parser.add_option("--ignore-column", options.ignored_columns,
                        "A column to leave out; may be repeated"),
      "NAME");
  parser
      .add_flag("--cluster-per-file", options.cluster_per_file,
                "Make each file a cluster, where its documents name none")
      ->group("Input");
  parser
      .add_flag("--exact-labels", options.exact_labels,
                "Keep the cluster -1, and tell labels apart by their case")
      ->group("Input");
  add(AddInputChoice(parser, "--date-order",
                     {{"dmy", DateOrder::kDayFirst},
                      {"mdy", DateOrder::kMonthFirst},
                      {"ymd", DateOrder::kYearFirst}},
                     options.date_order, "How to read a date like 01/02/03"),
      "dmy|mdy|ymd");
  add(parser.add_option("--time-format", options.time_format,
                        "For unusual times, a strptime format such as %y%m%d"),
      "FORMAT")
      ->check(Accepting(CheckTimeFormat));
  add(AddInputChoice(parser, "--time-unit",
                     {{"s", TimeUnit::kSeconds},
                      {"ms", TimeUnit::kMilliseconds},
                      {"us", TimeUnit::kMicroseconds},
                      {"ns", TimeUnit::kNanoseconds},
                      {"yyyymmddhh", TimeUnit::kCalendar},
                      {"years", TimeUnit::kYears},
                      {"spreadsheet", TimeUnit::kSpreadsheetDays}},
                     options.time_unit,
                     "Of times that are a bare number: s, ms, us or ns since "
                     "1970, yyyymmddhh, years or spreadsheet"),
      "UNIT");
  add(parser.add_option("--locale", options.locale,
                        "The language of the months' names, such as pl"),
      "CODE")
      ->check(Accepting(CheckLocale));
  add(parser.add_option(
          "--zone", options.zones,
          "What a zone's name means, as IST=+05:30; may be repeated"),
      "NAME=OFFSET")
      ->check(Accepting(CheckZone));
  add(parser.add_option("--encoding", options.encoding,
                        "If not UTF-8: windows-1252, shift_jis, ..."),
      "NAME")
      ->check([](const std::string& name) {
        return std::string(CheckEncoding(name).message());
      });
  add(AddInputChoice(parser, "--input-format",
                     {{"csv", InputFormat::kTable},
                      {"json", InputFormat::kJson},
                      {"sgml", InputFormat::kMarkup},
                      {"text", InputFormat::kText},
                      {"tsv", InputFormat::kTable}},
                     options.format, "If a file's name and start mislead"),
      "json|csv|tsv|sgml|text");
  add(AddInputChoice(parser, "--quoting",
                     {{"csv", Quoting::kCsv}, {"none", Quoting::kNone}},
                     options.quoting,
                     "Whether a table's quotes enclose cells or are text"),
      "csv|none");
  add(parser.add_option("--allow-folder", options.allowed_folders,
                        "A folder that paths in the input may lead into, "
                        "besides its own; may be repeated"),
      "DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
}

}  // namespace docdyn::cli
