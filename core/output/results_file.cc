#include "core/output/results_file.h"

#include <fcntl.h>

#include <algorithm>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/analyze.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/output/hdf5.h"
#include "core/output/results_layout.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

using hdf5::Handle;
using hdf5::Target;

// The values of a list from `begin` to `end`, or to its own end.
template <typename T>
absl::StatusOr<std::vector<T>> ReadList(hid_t parent, const std::string& name,
                                        uint64_t begin = 0,
                                        std::optional<uint64_t> end = {}) {
  ASSIGN_OR_RETURN(const Handle list, hdf5::OpenObject(parent, name));
  ASSIGN_OR_RETURN(const std::vector<hsize_t> shape, hdf5::Shape(list, 1));
  if (!end) end = shape[0];
  if (begin > *end || *end > shape[0]) {
    return absl::DataLossError(absl::StrCat(Quoted(name), " is too short"));
  }
  std::vector<T> values(*end - begin);
  RETURN_IF_ERROR(
      hdf5::ReadRows(list, begin, values.size(), Target::In(values)));
  return values;
}

std::string ColumnPath(const char* table, const char* column) {
  return absl::StrCat(layout::kTables, "/", table, "/", column);
}

// Where each of `count` clusters starts in a table, and where the last ends.
absl::StatusOr<std::vector<uint64_t>> ReadOffsets(hid_t file, const char* table,
                                                  size_t first, size_t count) {
  const std::string name = absl::StrCat(layout::kOffsets, "/", table);
  if (!hdf5::HasChild(file, name)) return std::vector<uint64_t>(count + 1);
  ASSIGN_OR_RETURN(std::vector<uint64_t> offsets,
                   ReadList<uint64_t>(file, name, first, first + count + 1));
  if (std::ranges::is_sorted(offsets)) return offsets;
  return absl::DataLossError(absl::StrCat(Quoted(name), " is out of order"));
}

// Fills in one table of `clusters`, which are those from `first`.
template <typename Row>
absl::Status ReadTable(hid_t file, size_t first,
                       absl::Span<layout::ClusterRows> clusters) {
  ASSIGN_OR_RETURN(const std::vector<uint64_t> offsets,
                   ReadOffsets(file, Row::kTable, first, clusters.size()));
  if (offsets.front() == offsets.back()) return absl::OkStatus();
  absl::Status status;
  Row::Columns([&]<typename T>(const char* name, T Row::* member) {
    absl::StatusOr<std::vector<T>> column = ReadList<T>(
        file, ColumnPath(Row::kTable, name), offsets.front(), offsets.back());
    status.Update(column.status());
    if (!column.ok()) return;
    auto value = column->begin();
    for (size_t i = 0; i < clusters.size(); ++i) {
      auto& rows = std::get<layout::Rows<Row>>(clusters[i]);
      rows.resize(offsets[i + 1] - offsets[i]);
      for (Row& row : rows) row.*member = std::move(*value++);
    }
  });
  return status;
}

absl::Status CheckFormat(hid_t file) {
  int32_t version = 0;
  if (!hdf5::ReadAttribute(file, layout::kFormatVersionAttribute,
                           Target::Of(&version))
           .ok()) {
    return absl::InvalidArgumentError("it was not written by docdyn");
  }
  if (version > layout::kFormatVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        "it has format version ", version, ", and this docdyn reads up to ",
        layout::kFormatVersion, "; use a newer docdyn"));
  }
  return absl::OkStatus();
}

}  // namespace

class ResultsFile::Impl {
 public:
  struct OpenMatrix {
    Handle dataset;
    size_t size = 0;
    bool wide = false;
  };

  // Runs `read`, and names the file in its error.
  template <typename Read>
  auto Guard(Read read) const -> decltype(read()) {
    hdf5::Prepare();
    auto result = read();
    if (result.ok()) return result;
    return WithContext(result.status(),
                       absl::StrCat("cannot read ", Quoted(path.string())));
  }

  absl::Status Open() {
    ASSIGN_OR_RETURN(const Handle access,
                     Handle::Own(H5Pcreate(H5P_FILE_ACCESS)));
    // A finished file never changes, and some network file systems cannot lock.
    RETURN_IF_ERROR(hdf5::Check(H5Pset_file_locking(access, false, true)));
    ASSIGN_OR_RETURN(
        file, Handle::Own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access)));
    RETURN_IF_ERROR(CheckFormat(file));
    RETURN_IF_ERROR(ReadInfo());
    const char* table = layout::ClusterRow::kTable;
    if (hdf5::HasChild(file, absl::StrCat(layout::kTables, "/", table))) {
      ASSIGN_OR_RETURN(names,
                       ReadList<std::string>(file, ColumnPath(table, "name")));
      ASSIGN_OR_RETURN(keys,
                       ReadList<std::string>(file, ColumnPath(table, "key"), 0,
                                             names.size()));
    }
    info.cluster_count = names.size();
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<ClusterResult>> ReadClusters(size_t first,
                                                          size_t most) const {
    ASSIGN_OR_RETURN(const size_t count, BatchSize(first, most));
    std::vector<layout::ClusterRows> rows(count);
    absl::Status status;
    const auto read_tables = [&]<typename... Row>(
                                 const layout::Rows<Row>&... /*tables*/) {
      (status.Update(ReadTable<Row>(file, first, absl::MakeSpan(rows))), ...);
    };
    std::apply(read_tables, layout::ClusterRows());
    RETURN_IF_ERROR(status);
    std::vector<ClusterResult> results(count);
    for (size_t i = 0; i < count; ++i) {
      ASSIGN_OR_RETURN(results[i], JoinRows(first + i, std::move(rows[i])));
    }
    return results;
  }

  absl::StatusOr<OpenMatrix> FindMatrix(size_t cluster,
                                        absl::string_view name) const {
    ASSIGN_OR_RETURN(const std::string group, GroupPath(cluster));
    const std::string place = absl::StrCat(group, "/", name);
    if (!absl::StartsWith(name, kFullTextMatrix) ||
        absl::StrContains(name, '/') || absl::StrContains(name, '\0') ||
        !hdf5::HasChild(file, group) || !hdf5::HasChild(file, place)) {
      return absl::NotFoundError(absl::StrCat(
          "cluster ", Quoted(names[cluster]), " has no matrix ", Quoted(name)));
    }
    ASSIGN_OR_RETURN(Handle dataset, hdf5::OpenObject(file, place));
    ASSIGN_OR_RETURN(const auto shape, hdf5::Shape(dataset, 2));
    ASSIGN_OR_RETURN(const Handle ids,
                     hdf5::OpenObject(file, group + "/" + layout::kIds));
    ASSIGN_OR_RETURN(const auto id_count, hdf5::Shape(ids, 1));
    if (shape[0] != id_count[0] || shape[1] != id_count[0]) {
      return absl::DataLossError("a matrix does not have one row for each id");
    }
    ASSIGN_OR_RETURN(const Handle type, Handle::Own(H5Dget_type(dataset)));
    return OpenMatrix{std::move(dataset), shape[0],
                      H5Tget_size(type) > sizeof(uint16_t)};
  }

  Path path;
  Handle file;
  StudyInfo info;
  std::vector<std::string> names;
  std::vector<std::string> keys;

 private:
  absl::StatusOr<std::string> GroupPath(size_t cluster) const {
    if (cluster >= keys.size()) {
      return absl::OutOfRangeError(
          absl::StrCat("it has no cluster number ", cluster));
    }
    return absl::StrCat(layout::kClusters, "/", keys[cluster]);
  }

  absl::StatusOr<size_t> BatchSize(size_t first, size_t most) const {
    constexpr size_t kMostDocuments = 5000;
    RETURN_IF_ERROR(GroupPath(first).status());
    ASSIGN_OR_RETURN(
        const std::vector<uint64_t> starts,
        ReadOffsets(file, layout::DocumentRow::kTable, first,
                    std::min({most, keys.size() - first, kMostDocuments})));
    const auto past =
        std::ranges::upper_bound(starts, starts.front() + kMostDocuments);
    return std::max<ptrdiff_t>(1, past - starts.begin() - 1);
  }

  absl::StatusOr<ClusterResult> JoinRows(size_t cluster,
                                         layout::ClusterRows rows) const {
    ASSIGN_OR_RETURN(const std::string group, GroupPath(cluster));
    const auto& own = std::get<layout::Rows<layout::ClusterRow>>(rows);
    if (own.size() != 1) return absl::DataLossError("a cluster is missing");
    std::vector<std::string> ids;
    if (own.front().error_code == 0) {
      ASSIGN_OR_RETURN(ids, ReadList<std::string>(
                                file, absl::StrCat(group, "/", layout::kIds)));
    }
    return layout::FromRows(std::move(rows), std::move(ids),
                            info.options.methods);
  }

  absl::Status ReadInfo() {
    layout::Header header{};
    absl::Status status;
    layout::Header::Columns([&](const char* name, auto member) {
      status.Update(
          hdf5::ReadAttribute(file, name, Target::Of(&(header.*member))));
    });
    RETURN_IF_ERROR(status);
    info.input_digest = header.input_digest;
    info.document_count = header.document_count;
    AnalysisOptions& options = info.options;
    options.normalize = header.normalize != 0;
    options.fit.power = header.fit_power;
    options.fit.seed = header.fit_seed;
    options.fit.effort = header.fit_effort;
    ASSIGN_OR_RETURN(options.tokenizer, ParseTokenizer(header.tokenizer));
    ASSIGN_OR_RETURN(const auto methods,
                     ReadList<std::string>(file, layout::kMethods));
    for (const std::string& name : methods) {
      ASSIGN_OR_RETURN(options.methods.emplace_back(), ParseMethod(name));
    }
    ASSIGN_OR_RETURN(info.extra_fields,
                     ReadList<std::string>(file, layout::kExtraFields));
    return absl::OkStatus();
  }
};

absl::StatusOr<ResultsFile> ResultsFile::Open(const Path& path) {
  auto impl = std::make_shared<Impl>();
  std::error_code ignored;
  impl->path = std::filesystem::is_directory(path, ignored)
                   ? path / kResultsFileName
                   : path;
  // The system says better than HDF5 why a file cannot be opened.
  RETURN_IF_ERROR(File::Open(impl->path, O_RDONLY).status());
  return impl->Guard([&]() -> absl::StatusOr<ResultsFile> {
    RETURN_IF_ERROR(impl->Open());
    return ResultsFile(impl);
  });
}

ResultsFile::ResultsFile(std::shared_ptr<const Impl> impl)
    : impl_(std::move(impl)) {}

const StudyInfo& ResultsFile::info() const { return impl_->info; }

absl::StatusOr<size_t> ResultsFile::FindCluster(absl::string_view name) const {
  const std::vector<std::string>& names = impl_->names;
  const auto found = std::lower_bound(names.begin(), names.end(), name);
  if (found == names.end() || *found != name) {
    return absl::NotFoundError(
        absl::StrCat("the results have no cluster ", Quoted(name)));
  }
  return found - names.begin();
}

absl::StatusOr<size_t> ResultsFile::ChooseCluster(
    const std::optional<std::string>& name) const {
  if (name) {
    // Names are read composed, and a Mac's folder names are typed decomposed.
    const absl::StatusOr<size_t> found = FindCluster(*name);
    return found.ok() ? found : FindCluster(Compose(*name));
  }
  const std::vector<std::string>& names = impl_->names;
  if (names.size() == 1) return 0;
  return absl::InvalidArgumentError(absl::StrCat(
      "the results have ", names.size(), " clusters; name one with --cluster",
      names.empty() ? "" : ", such as " + Quoted(names.front())));
}

absl::StatusOr<ClusterResult> ResultsFile::ReadCluster(size_t cluster) const {
  ASSIGN_OR_RETURN(std::vector<ClusterResult> results,
                   ReadClusters(cluster, 1));
  return std::move(results.front());
}

absl::StatusOr<std::vector<ClusterResult>> ResultsFile::ReadClusters(
    size_t first, size_t most) const {
  return impl_->Guard([&] { return impl_->ReadClusters(first, most); });
}

absl::StatusOr<std::vector<std::string>> ResultsFile::ReadGroups() const {
  return impl_->Guard([&] {
    return ReadList<std::string>(
        impl_->file, ColumnPath(layout::ClusterRow::kTable, "group"));
  });
}

absl::StatusOr<ClusterResult> ResultsFile::ReadAnalysedCluster(
    size_t cluster) const {
  ASSIGN_OR_RETURN(ClusterResult result, ReadCluster(cluster));
  if (result.status.ok()) return result;
  return WithContext(result.status,
                     absl::StrCat("cluster ", Quoted(result.name), " failed"));
}

const std::string& ResultsFile::ClusterName(size_t cluster) const {
  return impl_->names[cluster];
}

absl::StatusOr<DistanceMatrix> ResultsFile::ReadRows(size_t cluster,
                                                     absl::string_view matrix,
                                                     size_t first_row,
                                                     size_t row_count) const {
  return impl_->Guard([&]() -> absl::StatusOr<DistanceMatrix> {
    ASSIGN_OR_RETURN(const auto found, impl_->FindMatrix(cluster, matrix));
    const size_t left = found.size - std::min(first_row, found.size);
    DistanceMatrix rows(std::min(row_count, left), found.size, found.wide);
    RETURN_IF_ERROR(hdf5::ReadRows(
        found.dataset, first_row, rows.rows(),
        {found.wide ? H5T_NATIVE_UINT32 : H5T_NATIVE_UINT16,
         rows.mutable_bytes().data(), rows.rows() * found.size}));
    return rows;
  });
}

absl::StatusOr<MatrixStream> ResultsFile::StreamMatrix(
    size_t cluster, absl::string_view matrix) const {
  constexpr size_t kBandEntries = size_t{1} << 21;
  ASSIGN_OR_RETURN(const auto found, impl_->Guard([&] {
    return impl_->FindMatrix(cluster, matrix);
  }));
  return MatrixStream{
      found.size, found.wide,
      [file = *this, cluster, name = std::string(matrix),
       size = found.size](MatrixStream::BandFn consume) {
        for (size_t row = 0; row < size;) {
          ASSIGN_OR_RETURN(
              const DistanceMatrix band,
              file.ReadRows(cluster, name, row, 1 + kBandEntries / size));
          RETURN_IF_ERROR(consume(row, band));
          row += band.rows();
        }
        return absl::OkStatus();
      }};
}

}  // namespace docdyn
