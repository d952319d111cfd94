#pragma once

#include <string>
#include <vector>

#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {

/// The summary vectors that labels such as "WOPR:P*" name. Throws InputError for one that is unknown, or that
/// the adjoint does not cover.
Summary watched_vectors(const Case& model, const std::vector<std::string>& labels);

}  // namespace fluvia::reservoir
