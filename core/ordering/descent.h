#ifndef DOCDYN_CORE_ORDERING_DESCENT_H_
#define DOCDYN_CORE_ORDERING_DESCENT_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/ordering/sequencer.h"

namespace docdyn {

// Whether most of the `size` texts descend from `root` by near copies, and do
// so along several lines rather than one.
bool CopiesBranch(const Sequencer& sequencer, uint32_t root, size_t size);

// Copies that branch lie along no one line, so an order that keeps like texts
// together may put a copy before its source. This traces near copies outwards
// from the root, and moves undated ones until each follows its source.
void PutSourcesFirst(const Sequencer& sequencer, const Clues& clues,
                     std::vector<Place>& places);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_DESCENT_H_
