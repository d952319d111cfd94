#pragma once

#include <filesystem>

#include "flood/input/case.hpp"

// Reads the terrain, for either kind of case file, and brings it into metres. Each function enters in the
// case the files that it reads and the notes that they call for.

namespace fluvia::flood {

struct TerrainOptions {
  /// The system of the case's points, of a mesh, and of a raster that names none. If unknown, the DEM's.
  formats::CoordinateSystem coordinates;
  std::optional<double> height_unit;  ///< In metres. It overrides a raster's own.
  bool zero_is_nodata = false;        ///< In a DEM under a mesh.
};

/// Elevations as they are given, with the name of their file or key.
struct Dem {
  formats::Raster raster;
  std::filesystem::path name;
};

Dem read_dem(const std::filesystem::path& file, Case& model);

/// Joins tiles of one coordinate system, in the smallest cells that any has. Where they overlap, the first
/// that has data counts.
Dem read_tiles(const std::vector<std::filesystem::path>& files, Case& model);

/// Makes its cells the terrain.
void take_dem(Dem source, const TerrainOptions& options, Case& model);

/// A mesh of Gmsh or Triangle, as its file has it. Call one of the next two after it.
void read_mesh(const std::filesystem::path& file, bool triangle_format, Case& model);

/// Each triangle's bed is the mean of its nodes' z.
void settle_mesh(const std::filesystem::path& file, const TerrainOptions& options, Case& model);

/// Takes the nodes' z, and the crests between them, from a raster. Triangles that reach where it has no data
/// become inactive.
void drape_mesh(Dem source, const TerrainOptions& options, Case& model);

}  // namespace fluvia::flood
