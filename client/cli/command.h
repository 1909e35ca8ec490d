#ifndef DOCDYN_CLIENT_CLI_COMMAND_H_
#define DOCDYN_CLIENT_CLI_COMMAND_H_

// What the subcommands of `docdyn` share.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/input_flags.h"
#include "core/base/file.h"
#include "core/input/read_documents.h"
#include "core/text/tokenizer.h"
#include "core/tree/fit.h"
#include "rpc/program.h"

namespace docdyn::cli {

// A subcommand, and what to run once its flags are parsed. An error from `run`
// is printed, and makes the exit status 1. Wrong usage, status 2, is what the
// parser and its validators refuse.
struct Command {
  CLI::App* parser;
  std::function<absl::Status()> run;
};

Command AddRunCommand(CLI::App& app);
Command AddDistancesCommand(CLI::App& app);
Command AddTreeCommand(CLI::App& app);
Command AddTraceCommand(CLI::App& app);
Command AddModelCommand(CLI::App& app);
Command AddReportCommand(CLI::App& app);
Command AddExportCommand(CLI::App& app);
std::vector<Command> AddJobsCommands(CLI::App& app);

// Where a command writes, through a Staging.
struct Destination {
  enum class Kind {
    kFile,
    kResultsFile,  // A study's results.h5 alone, under another name.
    kFolder,       // All of a study's files.
  };

  Path path;
  bool overwrite = false;
  Kind kind = Kind::kFile;
  Path companion;  // A second file, beside the first; or empty.
};

// Each adds flags to `parser`, to be parsed into the last argument.
void AddDestinationFlags(CLI::App& parser, const std::string& description,
                         Destination& destination);
void AddTokenizerFlag(CLI::App& parser, Tokenizer& tokenizer);
void AddFitFlags(CLI::App& parser, FitOptions& options);

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_COMMAND_H_
