#ifndef DOCDYN_CORE_OUTPUT_HDF5_H_
#define DOCDYN_CORE_OUTPUT_HDF5_H_

// The few things that docdyn asks of HDF5, with errors as statuses.

#include <hdf5.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#ifndef H5_HAVE_THREADSAFE
#error "docdyn needs a thread-safe build of HDF5"
#endif

namespace docdyn::hdf5 {

// Stops HDF5 from printing errors. Each thread calls it before any other call.
void Prepare();

// DATA_LOSS, with HDF5's reason, if the call that returned `result` failed.
absl::Status Check(int64_t result);

// Owns an identifier of any kind.
class Handle {
 public:
  // `id` is what an HDF5 call has just returned.
  static absl::StatusOr<Handle> Own(hid_t id);

  Handle() = default;
  Handle(Handle&& other) noexcept
      : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the identifier.
  operator hid_t() const { return id_; }
  bool is_open() const { return id_ != H5I_INVALID_HID; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

// The type of strings: UTF-8, of any length.
hid_t StringType();

template <typename T>
hid_t TypeOf() {
  if constexpr (std::is_same_v<T, std::string>) return StringType();
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<T, int8_t>) return H5T_NATIVE_INT8;
  if constexpr (std::is_same_v<T, int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<T, uint32_t>) return H5T_NATIVE_UINT32;
  if constexpr (std::is_same_v<T, uint64_t>) return H5T_NATIVE_UINT64;
}

// An array of numbers or of std::string.
template <typename Pointer>
struct Values {
  template <typename T>
  static Values Of(T* data, size_t count = 1) {
    return {TypeOf<std::remove_const_t<T>>(), data, count};
  }
  template <typename Container>
  static Values In(Container& values) {
    return Of(values.data(), values.size());
  }

  hid_t type;
  Pointer data;
  size_t count;
};
using Source = Values<const void*>;
using Target = Values<void*>;

// Nothing made here records when, so that equal contents give equal bytes.
absl::StatusOr<Handle> CreateGroup(hid_t parent, const std::string& name);
absl::Status WriteAttribute(hid_t object, const char* name, Source value);
absl::Status WriteList(hid_t parent, const char* name, Source values);

// A list that grows, by as many values at a time as it starts with or fewer.
absl::Status WriteGrowingList(hid_t parent, const char* name, Source values);
absl::Status AppendToList(hid_t parent, const char* name, Source values);

// Makes room for a square matrix, and returns where in the file its entries,
// little-endian and row by row, are to be written.
absl::StatusOr<uint64_t> ReserveMatrix(hid_t parent, const std::string& name,
                                       size_t size, bool wide);

absl::StatusOr<Handle> OpenObject(hid_t parent, const std::string& name);
bool HasChild(hid_t parent, const std::string& name);
absl::Status ReadAttribute(hid_t object, const char* name, Target value);

// DATA_LOSS unless the dataset has `dimensions` dimensions.
absl::StatusOr<std::vector<hsize_t>> Shape(hid_t dataset, int dimensions);

// Fills `values` with whole rows of a list or matrix, from `first_row`.
absl::Status ReadRows(hid_t dataset, uint64_t first_row, uint64_t row_count,
                      Target values);

}  // namespace docdyn::hdf5

#endif  // DOCDYN_CORE_OUTPUT_HDF5_H_
