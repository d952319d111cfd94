#pragma once

#include <filesystem>

#include "flood/input/case.hpp"
#include "fluvia/error.hpp"

// Reads terrain, and what lies on it, for either kind of case file. Each function that takes a case
// enters in it the files that it reads and the notes that they call for.

namespace fluvia::flood {

/// `coordinates` replaces the file's own coordinate system, if it is given.
void read_dem(const std::filesystem::path& file, const std::optional<formats::CoordinateSystem>& coordinates,
              Case& model);

/// A mesh of Gmsh or Triangle. Each triangle's bed is the mean of its nodes' z.
void read_mesh(const std::filesystem::path& file, bool triangle_format, Case& model);

/// Takes the nodes' z from a raster. Triangles that reach where it has no data become inactive.
void drape_mesh(const std::filesystem::path& dem, bool zero_is_nodata, Case& model);

struct FieldRules {
  std::optional<double> without_data = 0;  ///< What an active cell gets where a raster has no data.
  bool signed_values = false;
};

/// A raster, or a CSV table of cells and values.
Field read_field(const std::filesystem::path& file, const FieldRules& rules, Case& model);

/// The same, for a file that has been checked.
Field read_field(const std::filesystem::path& file, const Terrain& terrain);

/// The active cell that holds a point. `what` names the point in the error.
int locate(const Terrain& terrain, const Point& point, const std::string& what, const Location& where);

/// The cells of an inflow: those in a circle or, if there are none, the one at its middle.
std::vector<int> inflow_cells(const Terrain& terrain, const Point& middle, double radius,
                              const Location& where);

}  // namespace fluvia::flood
