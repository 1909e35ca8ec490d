#include "core/output/results_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/analyze.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/output/hdf5.h"
#include "core/output/hdf5_table.h"
#include "core/output/results_layout.h"
#include "core/text/normalize.h"

namespace docdyn {
namespace {

using hdf5::Handle;
using hdf5::Target;

// Fills in one table of `clusters`, which are those from `first`.
absl::Status ReadTable(hid_t file, const ClusterTable& table, size_t first,
                       absl::Span<ClusterResult> clusters) {
  constexpr uint64_t kRowsPerRead = 1 << 16;
  const ClusterTable::Form& form = table.stored;
  ASSIGN_OR_RETURN(const std::vector<uint64_t> offsets,
                   ReadOffsets(file, form.name, first, clusters.size()));
  bool sound = true;
  for (size_t i = 0; i < clusters.size(); ++i) {
    table.resize(clusters[i], offsets[i + 1] - offsets[i]);
    sound &= table.size(clusters[i]) == offsets[i + 1] - offsets[i];
  }
  for (uint64_t begin = offsets.front(); sound && begin < offsets.back();
       begin += kRowsPerRead) {
    for (size_t column = 0; column < form.columns.size(); ++column) {
      ASSIGN_OR_RETURN(
          std::vector<Value> values,
          ReadHdf5Column(file, form.name, form.columns[column], begin,
                         std::min(begin + kRowsPerRead, offsets.back())));
      size_t cluster = 0;
      for (uint64_t row = begin; Value & value : values) {
        while (offsets[cluster + 1] <= row) ++cluster;
        sound &= form.set[column](clusters[cluster], row++ - offsets[cluster],
                                  std::move(value));
      }
    }
  }
  return sound ? absl::OkStatus()
               : absl::DataLossError(form.name + " has an impossible value");
}

// Finds the extra fields of documents, whatever the order of asking, in bounded
// memory.
class FieldReader {
 public:
  explicit FieldReader(hid_t file) : file_(file) {}

  absl::StatusOr<Original> Read(size_t cluster, uint32_t document) {
    if (std::exchange(cluster_, cluster) != cluster) {
      ASSIGN_OR_RETURN(offsets_,
                       ReadOffsets(file_, layout::kFieldsTable, cluster, 1));
      owners_.clear();
      if (offsets_[0] < offsets_[1]) {
        ASSIGN_OR_RETURN(owners_,
                         List<uint32_t>("document", offsets_[0], offsets_[1]));
      }
    }
    Original original;
    for (const uint32_t& owner : std::ranges::equal_range(owners_, document)) {
      const uint64_t row = &owner - owners_.data();
      ASSIGN_OR_RETURN(const Block* block, BlockOf(row));
      original.extra[block->names[row % kBlockRows]] =
          block->values[row % kBlockRows];
    }
    return original;
  }

 private:
  // A field may take 256 kB, and a read of any size about 50 microseconds.
  static constexpr uint64_t kBlockRows = 32;
  static constexpr size_t kCacheBytes = size_t{8} << 20;

  struct Block {
    std::vector<std::string> names;
    std::vector<std::string> values;
  };

  template <typename T>
  absl::StatusOr<std::vector<T>> List(const char* column, uint64_t begin,
                                      uint64_t end) const {
    return ReadList<T>(
        file_,
        absl::StrCat(layout::kTables, "/", layout::kFieldsTable, "/", column),
        begin, end);
  }

  // The block that holds this row of the cluster.
  absl::StatusOr<const Block*> BlockOf(uint64_t row) {
    const uint64_t begin = offsets_[0] + row / kBlockRows * kBlockRows;
    if (const auto found = blocks_.find(begin); found != blocks_.end())
      return &found->second;
    if (cached_bytes_ > kCacheBytes) {
      blocks_.clear();
      cached_bytes_ = 0;
    }
    const uint64_t end = std::min(begin + kBlockRows, offsets_[1]);
    Block block;
    ASSIGN_OR_RETURN(block.names, List<std::string>("name", begin, end));
    ASSIGN_OR_RETURN(block.values, List<std::string>("value", begin, end));
    for (const std::string& value : block.values)
      cached_bytes_ += 2 * sizeof(std::string) + value.size();
    return &(blocks_[begin] = std::move(block));
  }

  const hid_t file_;
  std::optional<size_t> cluster_;
  std::vector<uint64_t> offsets_;     // Where its rows start and end.
  std::vector<uint32_t> owners_;      // The document of each, in order.
  std::map<uint64_t, Block> blocks_;  // By first row.
  size_t cached_bytes_ = 0;
};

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
    const std::string table =
        absl::StrCat(layout::kTables, "/", ClusterTables().front().stored.name);
    if (hdf5::HasChild(file, table)) {
      ASSIGN_OR_RETURN(names, ReadList<std::string>(file, table + "/name"));
      ASSIGN_OR_RETURN(
          keys, ReadList<std::string>(file, table + "/key", 0, names.size()));
    }
    info.cluster_count = names.size();
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<ClusterResult>> ReadClusters(size_t first,
                                                          size_t most) const {
    ASSIGN_OR_RETURN(const size_t count, BatchSize(first, most));
    std::vector<ClusterResult> results(count,
                                       {.methods = info.options.methods});
    for (const ClusterTable& table : ClusterTables()) {
      RETURN_IF_ERROR(ReadTable(file, table, first, absl::MakeSpan(results)));
    }
    for (size_t i = 0; i < count; ++i) {
      RETURN_IF_ERROR(ReadIds(first + i, results[i]));
      RETURN_IF_ERROR(CheckTables(results[i]));
    }
    return results;
  }

  absl::StatusOr<ClusterResult> ReadTables(
      size_t cluster, absl::Span<const absl::string_view> tables) const {
    ClusterResult result = {.methods = info.options.methods};
    for (const absl::string_view name : tables) {
      RETURN_IF_ERROR(ReadTable(file, *FindTable(ClusterTables(), name),
                                cluster, {&result, 1}));
    }
    RETURN_IF_ERROR(ReadIds(cluster, result));
    RETURN_IF_ERROR(CheckTables(result));
    return result;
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
  std::string version;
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
        ReadOffsets(file, FindTable(ClusterTables(), "timeline")->stored.name,
                    first,
                    std::min({most, keys.size() - first, kMostDocuments})));
    const auto past =
        std::ranges::upper_bound(starts, starts.front() + kMostDocuments);
    return std::max<ptrdiff_t>(1, past - starts.begin() - 1);
  }

  absl::Status ReadIds(size_t cluster, ClusterResult& result) const {
    if (result.failed()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string group, GroupPath(cluster));
    ASSIGN_OR_RETURN(
        std::vector<std::string> ids,
        ReadList<std::string>(file, absl::StrCat(group, "/", layout::kIds)));
    if (ids.size() != result.size())
      return absl::DataLossError("a document does not have one id");
    for (size_t i = 0; i < ids.size(); ++i)
      result.documents[i].id = std::move(ids[i]);
    return absl::OkStatus();
  }

  absl::Status ReadInfo() {
    layout::Header header{};
    absl::Status status;
    layout::Header::Columns([&](const char* name, auto member) {
      if (H5Aexists(file, name) == 0) return;
      status.Update(
          hdf5::ReadAttribute(file, name, Target::Of(&(header.*member))));
    });
    RETURN_IF_ERROR(status);
    version = header.docdyn_version;
    info.input_digest = header.input_digest;
    info.document_count = header.document_count;
    AnalysisOptions& options = info.options;
    options.normalize = header.normalize != 0;
    options.trace = header.trace != 0;
    options.fit.power = header.fit_power;
    options.fit.seed = header.fit_seed;
    options.fit.effort = header.fit_effort;
    options.find_clusters = header.granularity > 0;
    if (options.find_clusters) options.granularity = header.granularity;
    options.support = header.support;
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

const std::string& ResultsFile::version() const { return impl_->version; }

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

absl::StatusOr<ClusterResult> ResultsFile::ReadTables(
    size_t cluster, absl::Span<const absl::string_view> tables) const {
  return impl_->Guard([&] { return impl_->ReadTables(cluster, tables); });
}

absl::StatusOr<std::vector<Value>> ResultsFile::ReadColumn(
    const std::string& table, const ColumnInfo& column, uint64_t begin,
    std::optional<uint64_t> end) const {
  return impl_->Guard(
      [&] { return ReadHdf5Column(impl_->file, table, column, begin, end); });
}

OriginalFn ResultsFile::Originals(size_t cluster,
                                  const ClusterResult& result) const {
  if (info().extra_fields.empty())
    return [](const DocumentResult&) { return Original(); };
  return [impl = impl_, fields = std::make_shared<FieldReader>(impl_->file),
          cluster, &result](const DocumentResult& document) {
    return impl->Guard(
        [&] { return fields->Read(cluster, result.IndexOf(document)); });
  };
}

absl::StatusOr<ClusterResult> ResultsFile::ReadAnalysedCluster(
    size_t cluster) const {
  ASSIGN_OR_RETURN(ClusterResult result, ReadCluster(cluster));
  if (!result.failed()) return result;
  return WithContext(result.status(),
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
