#include "cfd/scheme/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <unordered_map>

namespace fluvia::cfd {
namespace {

/// The bytes that a GPU fetches from its memory at a time.
constexpr int sector_bytes = 32;

/// How the ranks name a flux point to each other. `element` counts in the whole group.
struct PointName {
  int element;
  short group;
  short point;
};

int scratch_rows_of(const Case& model, const Discretisation& group) {
  const int points = group.operators.basis.size();
  const int faces = group.operators.flux_point_count();
  const int fluxes = model.mesh.dimension * static_cast<int>(group.operators.volume_points.size());
  const int gradients = group.points.quadrature ? model.mesh.dimension * points : 0;
  return model.variable_count() *
         (points + (model.viscous ? faces + fluxes + gradients : std::max(faces, fluxes)));
}

class GroupBuilder {
 public:
  GroupBuilder(const Case& model, const Layout& layout, int index)
      : model_(model),
        layout_(layout),
        index_(index),
        group_(model.mesh.groups[index]),
        method_(model.groups[index]),
        dimension_(model.mesh.dimension),
        padded_(Layout::padded(group_.size())) {}

  std::vector<double> metric(const Points& points) const {
    const Mapping::Sites sites = method_.mapping.sites(method_.affine ? Points{Point{}} : points);
    const int width = dimension_ * dimension_ + 1;
    const int rows = sites.from_nodes.rows * width;
    std::vector<double> values(static_cast<std::size_t>(padded_) * rows);
    for (int e = 0; e < padded_; ++e) {
      int row = 0;
      for (const Metric& at : method_.mapping.metrics(sites, nodes(e))) {
        for (int k = 0; k < width - 1; ++k)
          values[layout_.index(e, row++, rows)] = at.cofactors[k / dimension_][k % dimension_];
        values[layout_.index(e, row++, rows)] = e < group_.size() ? 1 / at.determinant : 0;
      }
    }
    return values;
  }

  std::vector<double> positions() const {
    const Mapping::Sites sites = method_.mapping.sites(method_.operators.basis.nodes());
    const int rows = sites.from_nodes.rows * dimension_;
    std::vector<double> values(static_cast<std::size_t>(padded_) * rows);
    for (int e = 0; e < padded_; ++e) {
      const Points x = Mapping::positions(sites, nodes(e));
      for (int row = 0; row < rows; ++row)
        values[layout_.index(e, row, rows)] = x[row / dimension_][row % dimension_];
    }
    return values;
  }

  void connect(GroupArrays& arrays, GhostArrays& ghosts) {
    const Operators& operators = method_.operators;
    const Mapping::Sites sites = method_.mapping.sites(operators.flux_points);
    const int count = operators.flux_point_count();
    const int rows = (method_.affine ? group_.topology->face_count() : count) * (dimension_ + 1);
    arrays.normals.resize(static_cast<std::size_t>(padded_) * rows);
    arrays.links.resize(static_cast<std::size_t>(padded_) * count);
    Points reference;
    for (const int face : operators.face_of) reference.push_back(group_.topology->normal(face));
    for (int e = 0; e < padded_; ++e) {
      const std::vector<Metric> metrics = method_.mapping.metrics(sites, nodes(e));
      Points x;
      for (int p = 0; p < count; ++p) {
        const int face = operators.face_of[p];
        const Point normal = metrics[p].normal(reference[p]);
        const double area = length(normal);
        for (int d = 0; d <= dimension_; ++d) {
          const int row = (method_.affine ? face : p) * (dimension_ + 1) + d;
          arrays.normals[layout_.index(e, row, rows)] = d < dimension_ ? normal[d] / area : area;
        }
        int& link = arrays.links[layout_.index(e, p, count)] = layout_.trace(index_, e, p);
        if (e >= group_.size()) continue;
        const Neighbour& far = group_.across(e, face);
        if (far.group >= 0) {
          const int first = model_.groups[far.group].operators.first_of_face[far.face];
          link =
              far_trace(far, first + matching(face, far)[p - operators.first_of_face[face]], ghosts.remote);
          if (!far.left) link = -1 - link;
          continue;
        }
        if (x.empty()) x = Mapping::positions(sites, nodes(e));
        ghosts.inner.push_back(link);
        link = layout_.first_ghost + static_cast<int>(layout_.index(
                                         static_cast<int>(ghosts.boundaries.size()), 0, layout_.trace_width));
        ghosts.boundaries.push_back(far.index);
        for (const Point& vector : {x[p], (1 / area) * normal})
          ghosts.geometry.insert(ghosts.geometry.end(), vector.begin(), vector.begin() + dimension_);
        ghosts.geometry.push_back(area * operators.flux_weights[p]);
      }
    }
  }

 private:
  /// The elements that fill the last block are copies of the last one, linked to themselves.
  Dense nodes(int element) const {
    return model_.mesh.coordinates(group_, std::min(element, group_.size() - 1));
  }

  int far_trace(const Neighbour& far, int point, std::vector<comm::Ghost>& remote) const {
    if (far.owner < 0) return layout_.trace(far.group, far.index, point);
    const int place = layout_.first_remote + static_cast<int>(layout_.index(static_cast<int>(remote.size()),
                                                                            0, layout_.trace_width));
    const PointName name{far.index, static_cast<short>(far.group), static_cast<short>(point)};
    remote.push_back({place, far.owner, std::bit_cast<long long>(name)});
    return place;
  }

  /// For each flux point of a face, the one on the far side.
  const std::vector<int>& matching(int face, const Neighbour& far) {
    std::vector<int>& found = matchings_[far.corners];
    if (!found.empty()) return found;
    const Topology& shape = group_.topology->face(face);
    const Points& points = method_.points.faces.at(shape.shape).points;
    const Dense weights = Basis(shape, 1, shape.corners).at(points);
    for (int p = 0; p < weights.rows; ++p) {
      Point image{};
      for (int k = 0; k < weights.columns; ++k) image = image + weights(p, k) * shape.corners[far.corners[k]];
      found.push_back(nearest(points, image));
    }
    return found;
  }

  const Case& model_;
  const Layout& layout_;
  int index_;
  const ElementGroup& group_;
  const Discretisation& method_;
  int dimension_;
  int padded_;
  std::map<std::array<char, 4>, std::vector<int>> matchings_;
};

}  // namespace

Layout::Layout(const Case& model, int lane_width, int scalar_bytes, int scratch_bytes)
    : block(lane_width), trace_width(model.variable_count() + (model.filter ? 1 : 0)) {
  long long traces = 0;
  int remote_count = 0;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const Operators& operators = model.groups[g].operators;
    const ElementGroup& group = model.mesh.groups[g];
    scratch_rows.push_back(scratch_rows_of(model, model.groups[g]));
    flux_points.push_back(operators.flux_point_count());
    first_trace.push_back(static_cast<int>(traces));
    traces += 1LL * padded(group.size()) * operators.flux_point_count() * trace_width;
    for (int e = 0; e < group.size(); ++e) {
      for (const int face : operators.face_of) {
        ghost_count += group.across(e, face).group < 0 ? 1 : 0;
        remote_count += group.across(e, face).owner >= 0 ? 1 : 0;
      }
    }
  }
  first_remote = static_cast<int>(traces);
  traces += 1LL * padded(remote_count) * trace_width;
  first_ghost = static_cast<int>(traces);
  traces += 1LL * padded(ghost_count) * trace_width;
  if (traces > INT_MAX)
    throw InputError({model.mesh.file}, "the mesh has more flux points than one device can index");
  trace_count = static_cast<int>(traces);
  if (lane_width > 1) return;
  const int element_bytes = std::ranges::max(scratch_rows) * scalar_bytes;
  scratch_fits = element_bytes <= scratch_bytes;
  // Large scratch keeps teams off the processor, so a block takes more than usual only to fill a sector.
  const auto room = [&] {
    return block * scalar_bytes < sector_bytes ? scratch_bytes
                                               : std::min(scratch_bytes, device::usual_scratch_bytes);
  };
  while (block < largest_block && 2 * block * element_bytes <= room()) block *= 2;
  if (scratch_fits) team_bytes = block * element_bytes;
}

GroupArrays lay_out(const Case& model, const Layout& layout, int group, GhostArrays& ghosts) {
  const Discretisation& method = model.groups[group];
  GroupBuilder builder(model, layout, group);
  GroupArrays arrays{builder.metric(method.operators.basis.nodes())};
  if (method.points.quadrature) arrays.volume_metric = builder.metric(method.operators.volume_points);
  if (!model.sources.empty() || model.turbulence) arrays.positions = builder.positions();
  builder.connect(arrays, ghosts);
  return arrays;
}

std::vector<double> lay_out_states(const Case& model, const Layout& layout, int group,
                                   const ElementStates& states) {
  const int count = model.mesh.groups[group].size();
  const int n = model.variable_count();
  const int rows = model.groups[group].operators.basis.size() * n;
  std::vector<double> values(static_cast<std::size_t>(Layout::padded(count)) * rows);
  Dense state;
  for (int e = 0; e < Layout::padded(count); ++e) {
    if (e < count) state = states(group, e);
    // A filler takes a uniform state, so that its traces are physical.
    for (int row = 0; row < rows; ++row)
      values[layout.index(e, row, rows)] = state.values[e < count ? row : row % n];
  }
  return values;
}

comm::Halo trace_halo(const MeshShare& share, const Layout& layout, device::Device& device,
                      std::span<const comm::Ghost> remote) {
  std::vector<std::unordered_map<int, int>> places;
  for (const MeshShare::Group& group : share.groups) {
    places.emplace_back();
    for (int e = group.inner; e < std::ssize(group.origins); ++e) places.back()[group.origins[e]] = e;
  }
  return {share.ranks, device, remote, [&](long long item) {
            const auto name = std::bit_cast<PointName>(item);
            return layout.trace(name.group, places[name.group].at(name.element), name.point);
          }};
}

comm::Share element_share(const Case& model, const MeshShare::Group& group, const Layout& layout, int rows) {
  const int count = static_cast<int>(group.origins.size());
  comm::Share share(Layout::padded(count) * rows,
                    whole_length(model, 1LL * Layout::padded(group.whole) * rows));
  for (int e = 0; e < count; ++e) {
    for (int row = 0; row < rows; ++row)
      share.own(static_cast<int>(layout.index(e, row, rows)), group.file_places[e] * rows + row);
  }
  return share;
}

comm::Share ghost_share(const Case& model, const MeshShare& share, const Layout& layout) {
  comm::Share ghosts(layout.ghost_count, share.whole_ghosts);
  int place = 0;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const ElementGroup& group = model.mesh.groups[g];
    for (int e = 0; e < group.size(); ++e) {
      int item = share.groups[g].first_ghosts[e];
      for (const int face : model.groups[g].operators.face_of) {
        if (group.across(e, face).group < 0) ghosts.own(place++, item++);
      }
    }
  }
  return ghosts;
}

}  // namespace fluvia::cfd
