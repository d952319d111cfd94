#pragma once

#include <filesystem>
#include <map>

#include "cfd/element/mapping.hpp"
#include "cfd/physics/gas.hpp"
#include "formats/vtk_writer.hpp"

namespace fluvia::cfd {

/// The snapshot that `path` stands for: a .vtu file, the last of an index, or the last in a run's folder.
std::filesystem::path find_snapshot(const std::filesystem::path& path);

/// A snapshot of another run, of any order and on any mesh, as a function of position.
class EarlierFlow {
 public:
  /// Throws InputError unless the file holds a flow in that many dimensions.
  EarlierFlow(const std::filesystem::path& file, int dimension, const Gas<double>& gas);

  const std::filesystem::path& file() const { return file_; }

  /// The density, velocity and pressure at `point`, from the cell that holds `within`. Beyond the earlier
  /// mesh they are those at its nearest node.
  std::vector<double> operator()(const Point& point, const Point& within) const;

 private:
  /// What the cells of one shape and order share.
  struct Kind {
    const Topology* topology;
    Mapping mapping;
    std::vector<int> places;  ///< Of each of Gmsh's nodes among VTK's.
  };

  struct Bounds {
    Point low;
    Point high;

    void include(const Point& point);
    double distance(const Point& point) const;
  };

  /// The best cell or node of a search so far.
  struct Match {
    int cell = -1;
    double excess = INFINITY;  ///< How far the point lies outside the cell's reference element.
    double distance = INFINITY;
    int node = -1;
  };

  const Kind& kind_of(int cell) const;
  std::span<const int> nodes_of(int cell) const;
  /// A row for each node of a cell, in Gmsh's order, from `width` values at each point.
  Dense at_nodes(int cell, const std::vector<double>& values, int width) const;
  void sort_cells(int branch, std::span<int> cells, const std::vector<Bounds>& of_cells);
  void search(int branch, std::span<const int> cells, const Point& point, bool for_node, Match& match) const;

  std::filesystem::path file_;
  int dimension_;
  Gas<double> gas_;
  formats::VtkMesh mesh_;
  std::vector<double> states_;  ///< Five conserved variables at each point.
  std::map<std::pair<formats::VtkCell, std::size_t>, Kind> kinds_;
  /// A tree of boxes. Branch b holds a stretch of `sorted_`, whose halves are the branches 2b and 2b + 1.
  std::vector<Bounds> branches_;
  std::vector<int> sorted_;
};

}  // namespace fluvia::cfd
