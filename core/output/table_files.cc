#include "core/output/table_files.h"

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/base/status_macros.h"
#include "core/output/tsv.h"
#include "core/table/tables.h"
#include "core/tree/newick.h"

namespace docdyn {
namespace {

class TableFiles : public ResultSink {
 public:
  TableFiles(Path folder, StudyInfo info)
      : folder_(std::move(folder)), info_(std::move(info)) {
    for (const ClusterTable& table : ClusterTables()) {
      if (table.shown.name.empty() || !table.wanted(info_.options)) continue;
      files_.emplace_back(&table, TsvFile(PathOf(table.shown.name),
                                          ShownColumns(table, info_)));
    }
  }

  absl::Status Add(const ClusterResult& result,
                   absl::Span<const NamedMatrix> /*matrices*/,
                   const OriginalFn& original) override {
    for (auto& [table, file] : files_) {
      if (table->size(result) > 0) filled_.insert(table);
      RETURN_IF_ERROR(ShowRows(*table, info_, result, original,
                               std::bind_front(&TsvFile::Add, &file)));
    }
    for (const TreeFit& fit : result.trees) {
      const Path path = folder_ / result.TreeFile(fit.method);
      // If the folder above has gone missing, the write says so.
      if (!std::exchange(has_trees_, true) && Exists(folder_))
        RETURN_IF_ERROR(MakeFolder(path.parent_path()));
      RETURN_IF_ERROR(WriteFile(
          path, FormatNewick(result.TreeOf(fit.method), result.Ids())));
    }
    return absl::OkStatus();
  }

  absl::Status Finish(const StudyResult& study) override {
    for (auto& [table, file] : files_) {
      if (table->omit_if_empty && !filled_.contains(table)) continue;
      RETURN_IF_ERROR(file.Flush());
    }
    for (const StudyTable& table : StudyTables()) {
      if (!table.wanted(info_.options) ||
          (table.omit_if_empty && table.size(study) == 0))
        continue;
      TsvFile file(PathOf(table.shown.name), table.shown.columns);
      RETURN_IF_ERROR(
          ShowRows(table, study, std::bind_front(&TsvFile::Add, &file)));
      RETURN_IF_ERROR(file.Flush());
    }
    return absl::OkStatus();
  }

 private:
  Path PathOf(const std::string& table) const {
    return folder_ / (table + ".tsv");
  }

  const Path folder_;
  const StudyInfo info_;
  std::vector<std::pair<const ClusterTable*, TsvFile>> files_;
  absl::flat_hash_set<const ClusterTable*> filled_;  // Those with any row.
  bool has_trees_ = false;
};

}  // namespace

std::unique_ptr<ResultSink> MakeTableFiles(const Path& folder, StudyInfo info) {
  return std::make_unique<TableFiles>(folder, std::move(info));
}

}  // namespace docdyn
