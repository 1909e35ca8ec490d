#include "core/output/hdf5_sink.h"

#include <algorithm>
#include <limits>

#include "core/base/status_macros.h"

namespace docdyn::hdf5 {
namespace {

// Objects are written once and never revisited, so a small cache loses nothing.
// HDF5 counts bytes on the disk; in memory they take some twenty times more.
constexpr size_t kMetadataCacheBytes = size_t{1} << 18;

absl::Status LimitCache(hid_t access) {
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  RETURN_IF_ERROR(Check(H5Pget_mdc_config(access, &cache)));
  cache.set_initial_size = true;
  cache.initial_size = cache.min_size = cache.max_size = kMetadataCacheBytes;
  return Check(H5Pset_mdc_config(access, &cache));
}

}  // namespace

// An HDF5 virtual file driver.
struct Sink::Driver : H5FD_t {
  static Sink& Of(const H5FD_t* file) {
    return *static_cast<const Driver*>(file)->sink;
  }

  static H5FD_t* Open(const char* /*name*/, unsigned /*flags*/, hid_t access,
                      haddr_t /*limit*/) {
    return new Driver{{},
                      *static_cast<Sink* const*>(H5Pget_driver_info(access))};
  }

  static hid_t Register() {
    H5FD_class_t driver{};
    driver.name = "docdyn";
    driver.maxaddr = std::numeric_limits<int64_t>::max();
    driver.fc_degree = H5F_CLOSE_WEAK;
    driver.fapl_size = sizeof(Sink*);
    driver.open = Open;
    driver.close = [](H5FD_t* file) {
      delete static_cast<Driver*>(file);
      return 0;
    };
    driver.query = [](const H5FD_t*, auto* features) {
      *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA |
                  H5FD_FEAT_AGGREGATE_SMALLDATA;
      return 0;
    };
    driver.get_eoa = driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) {
      return haddr_t{Of(file).size_};
    };
    driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t size) {
      Of(file).size_ = size;
      return 0;
    };
    driver.read = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t offset,
                     size_t size, void* data) {
      Sink& sink = Of(file);
      const absl::Status read =
          sink.Read(offset, {static_cast<char*>(data), size});
      sink.status_.Update(read);
      return read.ok() ? 0 : -1;
    };
    driver.write = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t offset,
                      size_t size, const void* data) {
      Of(file).Write(offset, {static_cast<const char*>(data), size});
      return 0;
    };
    driver.truncate = [](H5FD_t* file, hid_t, hbool_t) {
      Sink& sink = Of(file);
      sink.status_.Update(sink.file_.Truncate(sink.size_));
      return 0;
    };
    return H5FDregister(&driver);
  }

  Sink* sink;
};

absl::StatusOr<Handle> Sink::CreateFile() {
  static const hid_t kDriver = Driver::Register();
  ASSIGN_OR_RETURN(const Handle access,
                   Handle::Own(H5Pcreate(H5P_FILE_ACCESS)));
  Sink* const self = this;
  RETURN_IF_ERROR(
      Check(H5Pset_driver(access, kDriver, static_cast<const void*>(&self))));
  RETURN_IF_ERROR(LimitCache(access));
  // The format of HDF5 1.8 has small groups and checksums, and every reader
  // in use knows it.
  RETURN_IF_ERROR(
      Check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18)));
  ASSIGN_OR_RETURN(const Handle creation,
                   Handle::Own(H5Pcreate(H5P_FILE_CREATE)));
  RETURN_IF_ERROR(Check(H5Pset_obj_track_times(creation, false)));
  return Handle::Own(
      H5Fcreate(file_.path().c_str(), H5F_ACC_TRUNC, creation, access));
}

absl::Status Sink::Read(uint64_t offset, absl::Span<char> buffer) const {
  std::ranges::fill(buffer, 0);
  ASSIGN_OR_RETURN(const uint64_t stored, file_.Size());
  if (offset < stored) {
    RETURN_IF_ERROR(file_.ReadAt(offset, buffer.subspan(0, stored - offset)));
  }
  for (const auto& [start, bytes] : unwritten_) {
    const uint64_t begin = std::max(offset, start);
    const uint64_t end = std::min(offset + buffer.size(), start + bytes.size());
    if (begin < end) {
      bytes.copy(&buffer[begin - offset], end - begin, begin - start);
    }
  }
  return absl::OkStatus();
}

void Sink::Write(uint64_t offset, absl::string_view bytes) {
  if (status_.ok()) status_ = file_.WriteAt(offset, bytes);
  if (!status_.ok()) unwritten_.emplace_back(offset, bytes);
}

}  // namespace docdyn::hdf5
