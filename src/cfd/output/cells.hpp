#pragma once

#include "cfd/scheme/mesh_share.hpp"
#include "formats/vtk_writer.hpp"

namespace fluvia::cfd {

/// The elements of a region, or their faces on a boundary, as VTK's Lagrange cells. Each has points of its
/// own.
class Cells {
 public:
  /// This rank's cells of one group and, on a boundary, of one face.
  struct Part {
    int group;
    std::vector<int> elements;
    Dense to_points;  ///< From an element's solution points to those of its cells.
    formats::VtkCell kind;
    int cells_each;
  };

  /// All ranks make it, and write, together. Of the request, only the region and the boundary count.
  Cells(const Case& model, const MeshShare& share, const SeriesRequest& request = {},
        bool keeps_points = false);

  const std::vector<Part>& parts() const { return parts_; }
  /// The x, y and z of each point of all ranks, if they are kept.
  const std::vector<double>& points() const { return points_; }
  /// From data at the points of this rank's parts to those of all ranks, on the root.
  formats::VtkData gather(formats::VtkData data) const;
  /// Takes gathered data.
  void write(const std::filesystem::path& file, const formats::VtkData& data);

 private:
  /// The points of an element.
  struct Stretch {
    int part;
    int origin;
    std::size_t first;  ///< Among those of one rank after another.
  };

  /// `face` is -1 for the whole element. It adds the part's points to `coordinates`.
  void add_part(const Case& model, const MeshShare& share, const SeriesRequest& request, int g, int face,
                std::vector<double>& coordinates);
  std::vector<double> gather(std::vector<double> values, int components) const;

  comm::Communicator ranks_;
  std::vector<Part> parts_;
  std::vector<double> points_;
  std::vector<Stretch> stretches_;  ///< On the root, in the order that one rank would give them.
  std::unique_ptr<formats::VtuWriter> writer_;
};

}  // namespace fluvia::cfd
