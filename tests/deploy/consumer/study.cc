// Runs a study of the given files in this process, into the folder `results`.

#include <iostream>
#include <string>
#include <vector>

#include "client/local_study.h"

int main(int argc, char** argv) {
  const std::vector<std::string> inputs(argv + 1, argv + argc);
  const docdyn::Study study = {
      .documents =
          [&](docdyn::DocumentFn consume) {
            return docdyn::ReadDocuments(inputs, {}, consume);
          },
      .options = {.methods = *docdyn::ParseMethods({})}};
  const auto job =
      docdyn::RunLocally(study, {.scratch = ".", .results = "results"},
                         [](const docdyn::v1::Progress&) {});
  if (!job.ok()) std::cerr << job.status() << '\n';
  return job.ok() ? 0 : 1;
}
