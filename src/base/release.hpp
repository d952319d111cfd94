#pragma once

#include <malloc.h>

namespace fluvia {

/// Empties containers, and hands their memory back to the system.
template <class... Arrays>
void release(Arrays&... arrays) {
  ((arrays = Arrays()), ...);
  malloc_trim(0);
}

}  // namespace fluvia
