#include "tests/core/input/reading.h"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace docdyn {

ReadResult ReadAll(const std::vector<std::string>& inputs,
                   const InputOptions& options) {
  std::vector<Document> documents;
  RETURN_IF_ERROR(ReadDocuments(inputs, options, [&](Document document) {
    documents.push_back(std::move(document));
    return absl::OkStatus();
  }));
  return documents;
}

ReadResult ReadSaved(const Path& name, absl::string_view contents,
                     const InputOptions& options) {
  const TempFolder folder;
  return ReadAll({folder.Write(name, contents)}, options);
}

Lines Outline(const ReadResult& documents) {
  if (!documents.ok()) return {documents.status().ToString()};
  Lines lines;
  for (const Document& document : *documents) {
    const auto& time = document.metadata.time;
    lines.push_back(absl::StrCat(document.cluster, "|", document.metadata.id,
                                 "|", time ? FormatTimestamp(*time) : "", "|",
                                 document.text));
  }
  std::ranges::sort(lines);
  return lines;
}

std::string Gzip(absl::string_view bytes) {
  const TempFolder folder;
  const Path path = folder.path() / "packed";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return ReadFile(path).value();
}

}  // namespace docdyn
