#pragma once

#include "linalg/amg/coarsening.hpp"

namespace fluvia::linalg {

/// Extended+i interpolation (De Sterck, Falgout, Nolting and Yang 2008). Each row keeps its largest
/// `max_entries` weights, and none below `cutoff` times the largest, scaled to keep their sum.
HostMatrix interpolation(const Workers& workers, const HostMatrix& matrix, const HostMatrix& strong,
                         const Splitting& splitting, int max_entries, float cutoff);

}  // namespace fluvia::linalg
