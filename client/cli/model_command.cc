// `docdyn model`: one document's trigram model as an ARPA file.

#include <cstddef>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "client/cli/staging.h"
#include "core/analysis/analyze.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/document.h"
#include "core/input/read_documents.h"
#include "core/text/normalize.h"
#include "core/text/tokenizer.h"

namespace docdyn::cli {
namespace {

struct ModelFlags {
  std::vector<std::string> inputs;
  InputOptions input;
  Tokenizer tokenizer = Tokenizer::kWords;
  std::optional<std::string> cluster;
  std::optional<std::string> document;
  Destination out;
};

// The documents that the flags select, which must be of one cluster.
absl::StatusOr<Cluster> ReadModelCandidates(const ModelFlags& flags) {
  Cluster cluster;
  RETURN_IF_ERROR(
      ReadDocuments(flags.inputs, flags.input, [&](Document document) {
        if ((flags.cluster && document.cluster != Compose(*flags.cluster)) ||
            (flags.document && document.metadata.id != *flags.document)) {
          return absl::OkStatus();
        }
        if (cluster.documents.empty()) cluster.name = document.cluster;
        if (document.cluster != cluster.name) {
          return absl::InvalidArgumentError(absl::StrCat(
              "the input has several clusters, such as ", Quoted(cluster.name),
              " and ", Quoted(document.cluster),
              "; choose one with --cluster"));
        }
        cluster.documents.push_back(std::move(document));
        return absl::OkStatus();
      }));
  if (!cluster.documents.empty()) return cluster;
  return absl::NotFoundError(absl::StrCat(
      "the input has no document",
      flags.document ? " with the id " + Quoted(*flags.document) : "",
      flags.cluster ? " in the cluster " + Quoted(*flags.cluster) : ""));
}

absl::Status WriteModel(ModelFlags& flags) {
  ASSIGN_OR_RETURN(const auto staging, Staging::Create(flags.out));
  flags.input = staging->Guard(flags.input);
  ASSIGN_OR_RETURN(Cluster cluster, ReadModelCandidates(flags));
  // A chosen document is now alone in its cluster, and so is its root.
  ASSIGN_OR_RETURN(const PreparedCluster prepared,
                   PreparedCluster::Create(std::move(cluster),
                                           {.methods = {*ParseMethod("oov")},
                                            .tokenizer = flags.tokenizer}));
  const auto no_matrix = [](size_t /*index*/) { return nullptr; };
  ASSIGN_OR_RETURN(const ClusterResult known,
                   prepared.Analyze(no_matrix, IgnoreProgress));
  if (!known.root) {
    return absl::FailedPreconditionError(
        "no document is dated or marked as the root; choose one with "
        "--document");
  }
  const std::string subject = Quoted(known.documents[*known.root].id) +
                              " in cluster " + Quoted(known.name);
  const absl::StatusOr<std::string> arpa = prepared.ModelArpa(*known.root);
  RETURN_IF_ERROR(WithContext(arpa.status(), subject));
  RETURN_IF_ERROR(staging->Publish(*arpa));
  for (const Note& note : known.notes) {
    std::cerr << "note: " << note.text << '\n';
  }
  std::cerr << "Wrote the trigram model of " << subject << ".\n";
  return absl::OkStatus();
}

}  // namespace

Command AddModelCommand(CLI::App& app) {
  const auto flags = std::make_shared<ModelFlags>();
  CLI::App* parser = app.add_subcommand(
      "model", "Write a document's trigram model as an ARPA file");
  parser->add_option("INPUT", flags->inputs, "Files or folders of documents")
      ->required();
  AddDestinationFlags(*parser, "The ARPA file to write", flags->out);
  parser
      ->add_option("--cluster", flags->cluster,
                   "The cluster, if the input has several")
      ->type_name("NAME");
  parser
      ->add_option("--document", flags->document,
                   "The document to model, instead of the root")
      ->type_name("ID");
  AddTokenizerFlag(*parser, flags->tokenizer);
  AddInputFlags(*parser, flags->input);
  parser->footer(
      "Example:\n  docdyn model news.jsonl --cluster milan --out milan.arpa");
  return {parser, [flags] { return WriteModel(*flags); }};
}

}  // namespace docdyn::cli
