#include "reservoir/discretise/grid/refinement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace fluvia::reservoir {
namespace {

/// The host and the share at one of the edges of a row of slices.
std::pair<int, double> edge_of(const std::vector<Slice>& slices, std::size_t edge) {
  if (edge < slices.size()) return {slices[edge].host, slices[edge].from};
  return {slices.back().host, slices.back().to};
}

std::vector<double> sliced_pillars(const Mesh& mesh, const Slicing& slicing) {
  // A pillar is straight, so any two depths define it.
  const std::array depths{mesh.pillars()[2],
                          mesh.pillars()[2] + std::max(std::abs(mesh.pillars()[5] - mesh.pillars()[2]), 1.0)};
  std::vector<double> pillars;
  for (std::size_t row = 0; row <= slicing[1].size(); ++row) {
    for (std::size_t column = 0; column <= slicing[0].size(); ++column) {
      const auto [i, u] = edge_of(slicing[0], column);
      const auto [j, v] = edge_of(slicing[1], row);
      for (const double depth : depths) {
        const Point point =
            (1 - v) * ((1 - u) * mesh.on_pillar(i, j, depth) + u * mesh.on_pillar(i + 1, j, depth)) +
            v * ((1 - u) * mesh.on_pillar(i, j + 1, depth) + u * mesh.on_pillar(i + 1, j + 1, depth));
        pillars.insert(pillars.end(), {point.x, point.y, depth});
      }
    }
  }
  return pillars;
}

std::vector<double> sliced_depths(const Mesh& mesh, const Slicing& slicing) {
  std::array<std::vector<std::pair<int, double>>, 3> sides;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Slice& slice : slicing[axis])
      sides[axis].insert(sides[axis].end(), {{slice.host, slice.from}, {slice.host, slice.to}});
  }
  std::vector<double> depths;
  for (const auto& [k, w] : sides[2]) {
    for (const auto& [j, v] : sides[1]) {
      for (const auto& [i, u] : sides[0]) {
        std::array<double, 4> along_i{};
        for (int edge = 0; edge < 4; ++edge)
          along_i[edge] =
              std::lerp(mesh.corner_depth(i, j, k, 2 * edge), mesh.corner_depth(i, j, k, 2 * edge + 1), u);
        depths.push_back(
            std::lerp(std::lerp(along_i[0], along_i[1], v), std::lerp(along_i[2], along_i[3], v), w));
      }
    }
  }
  return depths;
}

/// A local grid with a frame of whole cells around it: one on each side, and all layers, which faults may
/// bring beside it.
struct Frame {
  Slicing slicing;
  std::array<int, 3> offset{};  ///< Of the local grid within it.
};

Frame frame_of(const Slicing& local, const Lattice& main) {
  Frame frame;
  for (int axis = 0; axis < 3; ++axis) {
    const int reach = axis == 2 ? main.dimensions[2] : 1;
    std::vector<Slice>& slices = frame.slicing[axis];
    for (int host = std::max(local[axis].front().host - reach, 0); host < local[axis].front().host; ++host)
      slices.push_back({host});
    frame.offset[axis] = static_cast<int>(slices.size());
    slices.insert(slices.end(), local[axis].begin(), local[axis].end());
    const int last = std::min(local[axis].back().host + reach, main.dimensions[axis] - 1);
    for (int host = local[axis].back().host + 1; host <= last; ++host) slices.push_back({host});
  }
  return frame;
}

class Refiner {
 public:
  Refiner(const Grid& coarse, const Joints& joints, const std::vector<Refinement>& refinements)
      : coarse_(coarse), joints_(joints), refinements_(refinements), fine_{.dimensions = coarse.dimensions} {}

  Grid run() {
    place_cells();
    sort_coarse_faces();
    for (std::size_t number = 0; number < refinements_.size(); ++number) link_local_grid(number);
    share_other_faces();
    for (const auto& [cells, transmissibility] : new_faces_)
      fine_.faces.push_back({cells.first, cells.second, transmissibility});
    std::ranges::sort(fine_.faces, {}, [](const Face& face) { return std::pair(face.first, face.second); });
    return std::move(fine_);
  }

 private:
  using Pair = std::pair<int, int>;

  /// A face of the main grid that has a host on at least one side.
  struct HostFace {
    double transmissibility = 0;
    double by_geometry = 0;
    bool is_split = false;
  };

  void place_cells() {
    for (std::size_t number = 0; number < refinements_.size(); ++number) {
      const Refinement& each = refinements_[number];
      const std::vector<int>& hosts = each.cells.hosts;
      fine_.local_grids.push_back({.name = each.name,
                                   .mesh = std::make_shared<const Mesh>(each.cells.mesh),
                                   .hosts = hosts,
                                   .cells = std::vector<int>(hosts.size(), -1)});
      for (int cell = 0; cell < std::ssize(hosts); ++cell) {
        std::vector<Pair>& own = parts_[hosts[cell]];
        if (!own.empty() && own.front().first != static_cast<int>(number))
          fail_to_touch(each, own.front().first);
        if (each.rock.active(cell)) own.emplace_back(number, cell);
      }
    }
    for (int cell = 0; cell < coarse_.cell_count(); ++cell) {
      const int host = coarse_.cartesian_index[cell];
      if (!parts_.contains(host)) {
        add_cell(host, coarse_.pore_volume[cell], coarse_.top[cell], coarse_.depth[cell],
                 coarse_.bottom[cell]);
        continue;
      }
      const double shift = coarse_.depth[cell] - joints_.mesh.shape(host).depth();  // EDIT may have moved it.
      for (const auto& [number, local] : parts_.at(host)) {
        const CellShape shape = refinements_[number].cells.mesh.shape(local);
        fine_.local_grids[number].cells[local] = fine_.cell_count();
        add_cell(host, refinements_[number].pore_volume[local], shape.top + shift, shape.depth() + shift,
                 shape.top + shape.size[2] + shift);
      }
    }
  }

  void add_cell(int host, double pore_volume, double top, double depth, double bottom) {
    fine_.cartesian_index.push_back(host);
    fine_.pore_volume.push_back(pore_volume);
    fine_.top.push_back(top);
    fine_.depth.push_back(depth);
    fine_.bottom.push_back(bottom);
  }

  [[noreturn]] void fail_to_touch(const Refinement& own, int other) const {
    throw InputError(own.where,
                     fmt::format("CARFIN: {} touches {}; join the two into one, or keep a cell between them",
                                 own.name, refinements_[other].name));
  }

  /// The range of the new cells that lie in a cell of the main grid.
  Pair cells_in(int cartesian) const {
    const std::vector<int>& all = fine_.cartesian_index;
    const auto [first, end] = std::equal_range(all.begin(), all.end(), cartesian);
    return {static_cast<int>(first - all.begin()), static_cast<int>(end - all.begin())};
  }

  void sort_coarse_faces() {
    for (const Face& face : coarse_.faces) {
      const int a = coarse_.cartesian_index[face.first];
      const int b = coarse_.cartesian_index[face.second];
      if (parts_.contains(a) || parts_.contains(b)) {
        host_faces_[{a, b}].transmissibility = face.transmissibility;
      } else {
        fine_.faces.push_back({cells_in(a).first, cells_in(b).first, face.transmissibility});
      }
    }
    for (const Link& link : link_cells(joints_.mesh, joints_.rock, joints_.joining, joints_.pinch)) {
      const auto face = host_faces_.find(std::minmax(link.first, link.second));
      if (face != host_faces_.end()) face->second.by_geometry += link.transmissibility;
    }
  }

  void link_local_grid(std::size_t number) {
    const Refinement& own = refinements_[number];
    const Frame frame = frame_of(own.slicing, joints_.mesh);
    const SlicedMesh framed = slice_mesh(joints_.mesh, frame.slicing);
    std::vector<int> local_of(framed.hosts.size(), -1);
    for (int local = 0; local < own.cells.mesh.size(); ++local) {
      const auto [i, j, k] = own.cells.mesh.position(local);
      local_of[framed.mesh.index(i + frame.offset[0], j + frame.offset[1], k + frame.offset[2])] = local;
    }
    Conductors rock;
    for (std::size_t cell = 0; cell < local_of.size(); ++cell) {
      const Conductors& from = local_of[cell] < 0 ? joints_.rock : own.rock;
      const int at = local_of[cell] < 0 ? framed.hosts[cell] : local_of[cell];
      for (int axis = 0; axis < 3; ++axis) rock.permeability[axis].push_back(from.permeability[axis][at]);
      rock.net_to_gross.push_back(from.net_to_gross[at]);
      rock.state.push_back(from.state[at]);
    }

    const auto new_cell = [&](int cell) {
      if (local_of[cell] >= 0) return fine_.local_grids[number].cells[local_of[cell]];
      if (parts_.contains(framed.hosts[cell]))
        fail_to_touch(own, parts_.at(framed.hosts[cell]).front().first);
      return cells_in(framed.hosts[cell]).first;
    };
    for (const Link& link : link_cells(framed.mesh, rock, joints_.joining, joints_.pinch)) {
      if (local_of[link.first] < 0 && local_of[link.second] < 0) continue;
      const double transmissibility =
          link.transmissibility * factor_between(framed.hosts[link.first], framed.hosts[link.second]);
      if (transmissibility > 0) add_face(new_cell(link.first), new_cell(link.second), transmissibility);
    }
  }

  double factor_between(int host, int other) {
    if (host == other) return 1;
    const auto face = host_faces_.find(std::minmax(host, other));
    if (face == host_faces_.end() || !(face->second.by_geometry > 0)) return 0;
    face->second.is_split = true;
    return face->second.transmissibility / face->second.by_geometry;
  }

  void add_face(int a, int b, double transmissibility) {
    new_faces_[{std::min(a, b), std::max(a, b)}] += transmissibility;
  }

  /// A connection that the deck gives itself has no place within a host, so all its cells share it.
  void share_other_faces() {
    for (const auto& [hosts, face] : host_faces_) {
      const auto [first_a, end_a] = cells_in(hosts.first);
      const auto [first_b, end_b] = cells_in(hosts.second);
      const int count = face.is_split ? 0 : std::max(end_a - first_a, end_b - first_b);
      for (int k = 0; k < count; ++k)
        add_face(first_a + k % (end_a - first_a), first_b + k % (end_b - first_b),
                 face.transmissibility / count);
    }
  }

  const Grid& coarse_;
  const Joints& joints_;
  const std::vector<Refinement>& refinements_;
  Grid fine_;
  std::map<int, std::vector<Pair>>
      parts_;  ///< For each host, its active cells: the local grid, and the index in it.
  std::map<Pair, HostFace> host_faces_;
  std::map<Pair, double> new_faces_;
};

}  // namespace

SlicedMesh slice_mesh(const Mesh& mesh, const Slicing& slicing) {
  Lattice lattice;
  for (int axis = 0; axis < 3; ++axis) lattice.dimensions[axis] = static_cast<int>(slicing[axis].size());
  SlicedMesh sliced{
      .mesh = Mesh::corner_points(lattice, sliced_pillars(mesh, slicing), sliced_depths(mesh, slicing))};
  for (int cell = 0; cell < lattice.size(); ++cell) {
    const auto [i, j, k] = lattice.position(cell);
    sliced.hosts.push_back(mesh.index(slicing[0][i].host, slicing[1][j].host, slicing[2][k].host));
  }
  return sliced;
}

void refine(Grid& grid, const Joints& joints, const std::vector<Refinement>& refinements) {
  grid = Refiner(grid, joints, refinements).run();
}

}  // namespace fluvia::reservoir
