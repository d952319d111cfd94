#pragma once

#include "flood/input/terrain.hpp"
#include "fluvia/error.hpp"
#include "formats/mesh_file.hpp"

namespace fluvia::flood {

/// Turns the triangles of a file anticlockwise and joins them. Refuses, by their numbers, elements of
/// another shape, without area, or folded over their neighbours.
TriangleMesh connect_triangles(const formats::MeshFile& file, const Location& where);

}  // namespace fluvia::flood
