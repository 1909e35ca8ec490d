#include "core/output/hdf5.h"

#include <array>
#include <cstdlib>
#include <deque>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/base/status_macros.h"

namespace docdyn::hdf5 {
namespace {

// An HDF5 string ends at its first NUL, so NUL is escaped with a code point
// that Unicode keeps for such private uses.
constexpr absl::string_view kNul("\0", 1);
constexpr absl::string_view kEscape = "\uFDD0";
constexpr absl::string_view kEscapedNul = "\uFDD0\u2400";
constexpr absl::string_view kEscapedEscape = "\uFDD0\uFDD0";

// Settings that never change, and so are made once and shared.
struct Settings {
  Settings() {
    H5Tset_size(string_type, H5T_VARIABLE);
    H5Tset_cset(string_type, H5T_CSET_UTF8);
    for (const hid_t creation : {group, list, matrix}) {
      H5Pset_obj_track_times(creation, false);
    }
    H5Pset_alloc_time(matrix, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(matrix, H5D_FILL_TIME_NEVER);
    // By default each transfer of strings first clears two megabytes.
    H5Pset_buffer(transfer, size_t{1} << 14, nullptr, nullptr);
  }

  hid_t string_type = H5Tcopy(H5T_C_S1);
  hid_t group = H5Pcreate(H5P_GROUP_CREATE);
  hid_t list = H5Pcreate(H5P_DATASET_CREATE);
  hid_t matrix = H5Pcreate(H5P_DATASET_CREATE);
  hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
};

const Settings& Shared() {
  static const Settings kSettings;
  return kSettings;
}

// Calls `write` with `values` as HDF5 takes them.
absl::Status Send(Source values, absl::FunctionRef<herr_t(const void*)> write) {
  if (values.count == 0) return absl::OkStatus();
  if (values.type != StringType()) return Check(write(values.data));
  std::deque<std::string> escaped;
  std::vector<const char*> pointers;
  pointers.reserve(values.count);
  for (const std::string& text : absl::MakeConstSpan(
           static_cast<const std::string*>(values.data), values.count)) {
    if (absl::StrContains(text, '\0') || absl::StrContains(text, kEscape)) {
      escaped.push_back(absl::StrReplaceAll(
          text, {{kNul, kEscapedNul}, {kEscape, kEscapedEscape}}));
      pointers.push_back(escaped.back().c_str());
    } else {
      // Never null, even if it is empty: a null string crashes R's rhdf5.
      pointers.push_back(text.c_str());
    }
  }
  return Check(write(static_cast<const void*>(pointers.data())));
}

// Calls `read` with a buffer as HDF5 fills it, and leaves `values` filled.
absl::Status Receive(Target values, absl::FunctionRef<herr_t(void*)> read) {
  if (values.count == 0) return absl::OkStatus();
  if (values.type != StringType()) return Check(read(values.data));
  std::vector<char*> pointers(values.count);
  RETURN_IF_ERROR(Check(read(static_cast<void*>(pointers.data()))));
  auto* text = static_cast<std::string*>(values.data);
  for (char* pointer : pointers) {
    *text++ =
        absl::StrReplaceAll(absl::NullSafeStringView(pointer),
                            {{kEscapedNul, kNul}, {kEscapedEscape, kEscape}});
    std::free(pointer);
  }
  return absl::OkStatus();
}

// A block of whole rows, in a dataset and in memory.
struct Selection {
  Handle in_file;
  Handle in_memory;
};

absl::StatusOr<Selection> SelectRows(hid_t dataset, hsize_t first_row,
                                     hsize_t row_count, size_t value_count) {
  const std::array<hsize_t, H5S_MAX_RANK> start = {first_row};
  const std::array<hsize_t, H5S_MAX_RANK> shape = {row_count,
                                                   value_count / row_count};
  Selection rows;
  ASSIGN_OR_RETURN(rows.in_file, Handle::Own(H5Dget_space(dataset)));
  RETURN_IF_ERROR(
      Check(H5Sselect_hyperslab(rows.in_file, H5S_SELECT_SET, start.data(),
                                nullptr, shape.data(), nullptr)));
  ASSIGN_OR_RETURN(rows.in_memory, Handle::Own(H5Screate_simple(
                                       H5Sget_simple_extent_ndims(rows.in_file),
                                       shape.data(), nullptr)));
  return rows;
}

absl::Status CreateList(hid_t parent, const char* name, Source values,
                        hsize_t capacity, hid_t creation) {
  const hsize_t size = values.count;
  ASSIGN_OR_RETURN(const Handle space,
                   Handle::Own(H5Screate_simple(1, &size, &capacity)));
  ASSIGN_OR_RETURN(const Handle list,
                   Handle::Own(H5Dcreate2(parent, name, values.type, space,
                                          H5P_DEFAULT, creation, H5P_DEFAULT)));
  return Send(values, [&](const void* data) {
    return H5Dwrite(list, values.type, H5S_ALL, H5S_ALL, Shared().transfer,
                    data);
  });
}

}  // namespace

void Prepare() {
  // Closing the library at exit would race with threads that still use it.
  [[maybe_unused]] static const herr_t kOnce = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

absl::Status Check(int64_t result) {
  if (result >= 0) return absl::OkStatus();
  std::string reason = "unknown error";
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_DOWNWARD,
      [](unsigned /*depth*/, const H5E_error2_t* error, void* innermost) {
        *static_cast<std::string*>(innermost) = error->desc;
        return 0;
      },
      &reason);
  H5Eclear2(H5E_DEFAULT);
  return absl::DataLossError(absl::StrCat("HDF5: ", reason));
}

absl::StatusOr<Handle> Handle::Own(hid_t id) {
  RETURN_IF_ERROR(Check(id));
  Handle handle;
  handle.id_ = id;
  return handle;
}

Handle::~Handle() {
  if (is_open()) H5Idec_ref(id_);
}

hid_t StringType() { return Shared().string_type; }

absl::StatusOr<Handle> CreateGroup(hid_t parent, const std::string& name) {
  return Handle::Own(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT,
                                Shared().group, H5P_DEFAULT));
}

absl::Status WriteAttribute(hid_t object, const char* name, Source value) {
  ASSIGN_OR_RETURN(const Handle space, Handle::Own(H5Screate(H5S_SCALAR)));
  ASSIGN_OR_RETURN(const Handle attribute,
                   Handle::Own(H5Acreate2(object, name, value.type, space,
                                          H5P_DEFAULT, H5P_DEFAULT)));
  return Send(value, [&](const void* data) {
    return H5Awrite(attribute, value.type, data);
  });
}

absl::Status WriteList(hid_t parent, const char* name, Source values) {
  return CreateList(parent, name, values, values.count, Shared().list);
}

absl::Status WriteGrowingList(hid_t parent, const char* name, Source values) {
  ASSIGN_OR_RETURN(const Handle creation, Handle::Own(H5Pcopy(Shared().list)));
  const hsize_t chunk = values.count;
  RETURN_IF_ERROR(Check(H5Pset_chunk(creation, 1, &chunk)));
  return CreateList(parent, name, values, H5S_UNLIMITED, creation);
}

absl::Status AppendToList(hid_t parent, const char* name, Source values) {
  ASSIGN_OR_RETURN(const Handle list, OpenObject(parent, name));
  ASSIGN_OR_RETURN(const std::vector<hsize_t> shape, Shape(list, 1));
  const hsize_t size = shape[0] + values.count;
  RETURN_IF_ERROR(Check(H5Dset_extent(list, &size)));
  ASSIGN_OR_RETURN(const Selection rows,
                   SelectRows(list, shape[0], values.count, values.count));
  return Send(values, [&](const void* data) {
    return H5Dwrite(list, values.type, rows.in_memory, rows.in_file,
                    Shared().transfer, data);
  });
}

absl::StatusOr<uint64_t> ReserveMatrix(hid_t parent, const std::string& name,
                                       size_t size, bool wide) {
  const std::array<hsize_t, 2> shape = {size, size};
  ASSIGN_OR_RETURN(const Handle space,
                   Handle::Own(H5Screate_simple(2, shape.data(), nullptr)));
  ASSIGN_OR_RETURN(
      const Handle matrix,
      Handle::Own(H5Dcreate2(parent, name.c_str(),
                             wide ? H5T_STD_U32LE : H5T_STD_U16LE, space,
                             H5P_DEFAULT, Shared().matrix, H5P_DEFAULT)));
  return H5Dget_offset(matrix);
}

absl::StatusOr<Handle> OpenObject(hid_t parent, const std::string& name) {
  return Handle::Own(H5Oopen(parent, name.c_str(), H5P_DEFAULT));
}

bool HasChild(hid_t parent, const std::string& name) {
  return H5Lexists(parent, name.c_str(), H5P_DEFAULT) > 0;
}

absl::Status ReadAttribute(hid_t object, const char* name, Target value) {
  ASSIGN_OR_RETURN(const Handle attribute,
                   Handle::Own(H5Aopen(object, name, H5P_DEFAULT)));
  ASSIGN_OR_RETURN(const Handle space, Handle::Own(H5Aget_space(attribute)));
  if (H5Sget_simple_extent_npoints(space) != 1) {
    return absl::DataLossError(absl::StrCat(name, " is not a single value"));
  }
  return Receive(
      value, [&](void* data) { return H5Aread(attribute, value.type, data); });
}

absl::StatusOr<std::vector<hsize_t>> Shape(hid_t dataset, int dimensions) {
  ASSIGN_OR_RETURN(const Handle space, Handle::Own(H5Dget_space(dataset)));
  if (H5Sget_simple_extent_ndims(space) != dimensions) {
    return absl::DataLossError("a dataset has the wrong shape");
  }
  std::vector<hsize_t> shape(dimensions);
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  return shape;
}

absl::Status ReadRows(hid_t dataset, uint64_t first_row, uint64_t row_count,
                      Target values) {
  if (row_count == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Selection rows,
                   SelectRows(dataset, first_row, row_count, values.count));
  return Receive(values, [&](void* data) {
    return H5Dread(dataset, values.type, rows.in_memory, rows.in_file,
                   Shared().transfer, data);
  });
}

}  // namespace docdyn::hdf5
