#pragma once

#include "cfd/input/case.hpp"
#include "formats/vtk_writer.hpp"

namespace fluvia::cfd {

/// The elements as VTK's Lagrange cells, each with points of its own, group after group.
struct Cells {
  explicit Cells(const Case& model);

  std::vector<Dense> to_points;  ///< For each group: from an element's solution points to those of its cells.
  std::unique_ptr<formats::VtuWriter> writer;
};

}  // namespace fluvia::cfd
