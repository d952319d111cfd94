#pragma once

#include "run/report/blob.hpp"
#include "run/report/content.hpp"

namespace fluvia::run::report {

/// What the 3D view needs: every cell, and as many frames of the fields as the page has room for. It is null
/// without a volume, and holds only the number of cells if the grid is too large.
Json describe_solid(const Run& run, const Atlas& atlas, Blob& blob);

}  // namespace fluvia::run::report
