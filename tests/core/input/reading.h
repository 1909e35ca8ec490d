#ifndef DOCDYN_TESTS_CORE_INPUT_READING_H_
#define DOCDYN_TESTS_CORE_INPUT_READING_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/input/read_documents.h"
#include "tests/support/support.h"

namespace docdyn {

using Lines = std::vector<std::string>;
using ReadResult = absl::StatusOr<std::vector<Document>>;

ReadResult ReadAll(const std::vector<std::string>& inputs,
                   const InputOptions& options = {});

// Reads a file with this name and these contents.
ReadResult ReadSaved(const Path& name, absl::string_view contents,
                     const InputOptions& options = {});

// A sorted "cluster|id|time|text" for each document; or the error.
Lines Outline(const ReadResult& documents);

std::string Gzip(absl::string_view bytes);

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_INPUT_READING_H_
