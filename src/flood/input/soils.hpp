#pragma once

#include <string>
#include <vector>

#include "flood/input/case.hpp"

namespace fluvia::flood {

/// The USDA texture classes, and "impervious".
std::vector<std::string> soil_class_names();

/// Horton's parameters for one of those classes: the figures of the FLUXOS manual.
Infiltration::Soil horton_soil(const std::string& name);

/// Notes the ids of the soil map that have no soil, and so take up no water.
void note_unknown_soils(Case& model);

}  // namespace fluvia::flood
