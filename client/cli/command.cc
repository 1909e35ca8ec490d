#include "client/cli/command.h"

namespace docdyn::cli {

void AddDestinationFlags(CLI::App& parser, const std::string& description,
                         Destination& destination) {
  parser.add_option("--out", destination.path, description)
      ->type_name("PATH")
      ->required()
      ->check(Accepting([](const std::string& path) {
        if (!path.empty() && path != "-") return absl::OkStatus();
        return absl::InvalidArgumentError("it must name a file or folder");
      }));
  parser.add_flag("--overwrite", destination.overwrite,
                  "Replace results that are already there");
}

void AddTokenizerFlag(CLI::App& parser, Tokenizer& tokenizer) {
  parser
      .add_option_function<std::string>(
          "--tokenizer",
          [&tokenizer](const std::string& name) {
            tokenizer = *ParseTokenizer(name);
          },
          "words (the default), or whitespace for text that is already split")
      ->type_name("NAME")
      ->check(Accepting([](const std::string& name) {
        return ParseTokenizer(name).status();
      }));
}

}  // namespace docdyn::cli
