#ifndef DOCDYN_CORE_BASE_LARGE_BUFFER_H_
#define DOCDYN_CORE_BASE_LARGE_BUFFER_H_

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

namespace docdyn {

// `bytes` of memory aligned for any vector, to be released with std::free.
// Large requests ask for huge pages, since faulting a matrix in by 4 KiB pages
// takes longer than filling it. Throws std::bad_alloc.
void* AllocateLarge(size_t bytes);

// A fixed-size array that, unlike std::vector, is left uninitialised.
template <typename T>
  requires std::is_trivial_v<T>
class LargeBuffer {
 public:
  LargeBuffer() = default;
  explicit LargeBuffer(size_t size)
      : data_(static_cast<T*>(AllocateLarge(size * sizeof(T)))), size_(size) {}

  size_t size() const { return data_ == nullptr ? 0 : size_; }
  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_LARGE_BUFFER_H_
