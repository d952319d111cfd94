#pragma once

#include <string>
#include <vector>

#include "formats/vtk_writer.hpp"
#include "reservoir/output/results.hpp"

namespace fluvia::reservoir {

/// PRESSURE, and the saturations and ratios that the model has, in the deck's units.
std::vector<formats::VtkArray> solution_fields(const Case& model, const Results& results);

/// The pore volume, the depth and the rock, in the deck's units.
std::vector<formats::VtkArray> static_fields(const Case& model);

/// Each array of regions by its keyword, counting from 1.
std::vector<std::pair<std::string, std::vector<int>>> region_fields(const Case& model);

/// The active cells as hexahedra in the deck's unit of length, with z upwards.
formats::VtkMesh hexahedra(const Case& model);

}  // namespace fluvia::reservoir
