#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "formats/coordinates.hpp"

namespace fluvia::formats {

struct Vertex {
  double x = 0;
  double y = 0;
  double z = 0;  ///< NaN if the shape has no heights.
};

struct Feature {
  enum Kind { points, lines, polygons };

  Kind kind = points;
  std::vector<std::vector<Vertex>> parts;  ///< Single points, lines, or the rings of polygons and holes.
  std::map<std::string, std::string> attributes;  ///< By their names in lower case.
};

struct VectorLayer {
  CoordinateSystem coordinates;
  std::vector<Feature> features;             ///< In the file's order. One without a shape has no parts.
  std::vector<std::filesystem::path> parts;  ///< The other files that it is made of, such as a .dbf file.
};

/// Reads a layer in any format that GDAL knows, with arcs turned into short lines. `name` may be empty if the
/// file has one layer. Faults are InputErrors.
VectorLayer read_vector_layer(const std::filesystem::path& path, const std::string& name);

/// Whether GDAL finds shapes in a file.
bool is_vector_file(const std::filesystem::path& path);

}  // namespace fluvia::formats
