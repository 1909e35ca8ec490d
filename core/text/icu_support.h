#ifndef DOCDYN_CORE_TEXT_ICU_SUPPORT_H_
#define DOCDYN_CORE_TEXT_ICU_SUPPORT_H_

#include <unicode/utypes.h>

#include <new>

namespace docdyn {

// For calls that only a lack of memory can fail, as ICU's data is linked in.
inline void CheckIcu(UErrorCode error) {
  if (U_FAILURE(error)) throw std::bad_alloc();
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_ICU_SUPPORT_H_
