#pragma once

#include "cfd/scheme/mesh_share.hpp"
#include "formats/vtk_writer.hpp"

namespace fluvia::cfd {

/// The elements as VTK's Lagrange cells, each with points of its own, group after group.
class Cells {
 public:
  /// All ranks make it, and write, together.
  Cells(const Case& model, const MeshShare& share, bool keeps_points = false);

  /// From an element's solution points to those of its cells.
  const Dense& to_points(int group) const { return to_points_[group]; }
  /// The x, y and z of each point of the whole mesh, if they are kept.
  const std::vector<double>& points() const { return points_; }
  /// From data at the points of this rank's elements to those of the whole mesh, on the root.
  formats::VtkData gather(formats::VtkData data) const;
  /// Takes gathered data.
  void write(const std::filesystem::path& file, const formats::VtkData& data);

 private:
  /// The points of an element in the whole mesh.
  struct Stretch {
    std::size_t first;
    std::size_t count;
  };

  std::vector<double> gather(std::vector<double> values, int components) const;

  comm::Communicator ranks_;
  std::vector<Dense> to_points_;
  std::vector<double> points_;
  std::vector<Stretch> stretches_;  ///< On the root, for the elements of one rank after another.
  std::unique_ptr<formats::VtuWriter> writer_;
};

}  // namespace fluvia::cfd
