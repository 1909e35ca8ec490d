#ifndef DOCDYN_CORE_BASE_ROUNDING_H_
#define DOCDYN_CORE_BASE_ROUNDING_H_

#include <cmath>

namespace docdyn {

// `value` with a float's precision and a double's range. The last bit of log
// and exp depends on the processor, and results must not.
inline double DropLowBits(double value) {
  int exponent = 0;
  const auto mantissa = static_cast<float>(std::frexp(value, &exponent));
  return std::ldexp(double{mantissa}, exponent);
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_ROUNDING_H_
