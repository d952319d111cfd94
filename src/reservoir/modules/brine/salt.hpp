#pragma once

#include <vector>

#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

/// The module for salt in the built-in brine, which may precipitate. `salinity` is each cell's at the start,
/// in kg for a surface volume; it is empty where SALINITY holds everywhere. The case gets the brine of the
/// mean salinity.
Module read_built_in_salt(const Source& source, std::vector<double> salinity, Case& model);

}  // namespace fluvia::reservoir
