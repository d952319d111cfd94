#pragma once

#include <filesystem>

#include "formats/equations.hpp"

namespace fluvia::formats {

/// Reads the core of SBML level 2 or 3. Names are the model's ids, `reaction.parameter` for a local
/// parameter, and `species.amount` and `species.concentration`. What would change the answer and is not
/// supported is an InputError.
Equations read_sbml(const std::filesystem::path& path);

}  // namespace fluvia::formats
