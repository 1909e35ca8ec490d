#ifndef DOCDYN_CLIENT_CLI_INPUT_FLAGS_H_
#define DOCDYN_CLIENT_CLI_INPUT_FLAGS_H_

#include <CLI/App.hpp>

#include "core/input/input_options.h"

namespace docdyn::cli {

// Adds the flags that say how to read the input. They are also the keyword
// options of the Python package, whose native module links no gRPC.
void AddInputFlags(CLI::App& parser, InputOptions& options);

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_INPUT_FLAGS_H_
