// docdyn: the command line.

#include <iostream>
#include <new>
#include <vector>

#include "client/cli/command.h"
#include "client/cli/interrupt.h"
#include "core/base/message.h"

namespace docdyn::cli {
namespace {

constexpr char kExamples[] = R"(Examples:
  docdyn run articles.jsonl --out results
  docdyn distances articles.csv --out distances.h5
  docdyn tree distances.h5 --out tree.nwk

Each command has a --help of its own.)";

absl::Status RunChosen(const std::vector<Command>& commands) {
  try {
    for (const Command& command : commands) {
      if (command.parser->parsed()) return command.run();
    }
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  CLI::App app("Recovers the order in which related texts were written.",
               "docdyn");
  app.require_subcommand(1);
  std::vector<Command> commands = {
      AddRunCommand(app),   AddDistancesCommand(app), AddTreeCommand(app),
      AddTraceCommand(app), AddReportCommand(app),    AddExportCommand(app),
      AddModelCommand(app)};
  for (const Command& command : AddJobsCommands(app)) {
    commands.push_back(command);
  }
  app.footer(kExamples);
  if (const auto exit_status = StartProgram(app, argc, argv)) {
    return *exit_status;
  }
  HandleInterrupts();
  absl::Status status = RunChosen(commands);
  if (!std::cout.flush()) {
    status.Update(absl::DataLossError("cannot write to standard output"));
  }
  if (status.ok()) return 0;
  std::cerr << "docdyn: " << status.message() << '\n';
  return kExitFailure;
}

}  // namespace
}  // namespace docdyn::cli

int main(int argc, char** argv) { return docdyn::cli::Main(argc, argv); }
