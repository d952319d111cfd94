#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/vtk_writer.hpp"
#include "reservoir/summary/readings.hpp"
#include "run/recording.hpp"

namespace fluvia::reservoir {

/// PRESSURE, and the saturations and ratios that the model has, in the deck's units.
std::vector<formats::VtkArray> solution_fields(const Case& model, const Readings& results);

/// The pore volume, the depth and the rock, in the deck's units.
std::vector<formats::VtkArray> static_fields(const Case& model);

/// Each array of regions by its keyword, counting from 1.
std::vector<std::pair<std::string, std::vector<int>>> region_fields(const Case& model);

/// I, J and K, counting from 1; of an unstructured grid, I alone.
std::vector<formats::VtkArray> index_fields(const Case& model);

/// The units of the fields that have one, and of `length`.
std::map<std::string, std::string> field_units(const Case& model);

/// The active cells in the deck's unit of length, with z upwards.
formats::VtkMesh vtk_cells(const Case& model);

/// From the active cells to the whole grid, as `Results` shows it.
run::Fields on_whole_grid(const Case& model, const std::vector<formats::VtkArray>& fields);

}  // namespace fluvia::reservoir
