#pragma once

#include <filesystem>

#include "formats/equations.hpp"

namespace fluvia::formats {

/// Reads a CellML 1.0, 1.1 or 2.0 model, with the files that it imports. Names are `component.variable`, each
/// in its own units, and `t` is the variable of integration.
Equations read_cellml(const std::filesystem::path& path);

}  // namespace fluvia::formats
