#ifndef DOCDYN_CORE_ORDERING_SQUARE_H_
#define DOCDYN_CORE_ORDERING_SQUARE_H_

#include <cstddef>
#include <vector>

namespace docdyn {

// A number for every two texts, at first zero.
class Square {
 public:
  explicit Square(size_t size) : size_(size), entries_(size * size) {}

  size_t size() const { return size_; }
  float* operator[](size_t row) { return entries_.data() + row * size_; }
  const float* operator[](size_t row) const {
    return entries_.data() + row * size_;
  }

 private:
  size_t size_;
  std::vector<float> entries_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_SQUARE_H_
