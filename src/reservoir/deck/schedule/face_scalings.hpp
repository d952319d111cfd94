#pragma once

#include <optional>

#include "reservoir/deck/source.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

/// The command of MULTFLT, or of MULTX to MULTZ- in `box`, within SCHEDULE. Empty for any other keyword.
std::optional<ScaleFaces> read_face_scaling(const Source& source, const Keyword& keyword, const Box& box,
                                            const Grid& grid);

}  // namespace fluvia::reservoir
