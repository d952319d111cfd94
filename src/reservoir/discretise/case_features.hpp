#pragma once

#include <string>

#include "reservoir/model/case.hpp"
#include "reservoir/physics/features.hpp"

namespace fluvia::reservoir {

Features features_of(const Case& model);

/// The statements of a constant function that returns `features`.
std::string features_source(const Features& features);

}  // namespace fluvia::reservoir
