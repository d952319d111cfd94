#pragma once

#include "cfd/element/topology.hpp"

namespace fluvia::cfd {

/// The evenly spaced nodes of a complete element of this order, as Gmsh numbers them.
Points gmsh_nodes(const Topology& element, int order);

/// The same as VTK numbers them in a Lagrange cell, in files before version 2.2. It has no pyramid.
Points vtk_nodes(const Topology& element, int order);

}  // namespace fluvia::cfd
