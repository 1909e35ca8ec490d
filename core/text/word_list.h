#ifndef DOCDYN_CORE_TEXT_WORD_LIST_H_
#define DOCDYN_CORE_TEXT_WORD_LIST_H_

#include <cstddef>

#include "absl/strings/string_view.h"

namespace docdyn {

// Whether `word` is in `list`, which has a space on each side of every word.
inline bool IsAmong(absl::string_view word, absl::string_view list) {
  if (word.empty()) return false;
  for (size_t start = list.find(word, 1); start != list.npos;
       start = list.find(word, start + 1)) {
    if (list[start - 1] == ' ' && list.substr(start + word.size(), 1) == " ") {
      return true;
    }
  }
  return false;
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_WORD_LIST_H_
