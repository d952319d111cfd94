#include "cfd/input/earlier_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cfd/element/node_order.hpp"
#include "formats/vtk_reader.hpp"

namespace fluvia::cfd {
namespace {

constexpr int state_width = 5;

const std::map<formats::VtkCell, ElementShape> cell_shapes = {
    {formats::VtkCell::lagrange_triangle, ElementShape::triangle},
    {formats::VtkCell::lagrange_quadrilateral, ElementShape::quadrilateral},
    {formats::VtkCell::lagrange_tetrahedron, ElementShape::tetrahedron},
    {formats::VtkCell::lagrange_hexahedron, ElementShape::hexahedron},
    {formats::VtkCell::lagrange_wedge, ElementShape::prism}};

}  // namespace

std::filesystem::path find_snapshot(const std::filesystem::path& path) {
  if (std::filesystem::is_directory(path)) {
    const std::filesystem::path stopped = path / "writer-stopped.vtu";
    return std::filesystem::exists(stopped) ? stopped : find_snapshot(path / "writer.pvd");
  }
  if (path.extension() != ".pvd") return path;
  const std::vector<formats::VtkFrame> frames = formats::read_vtk_series(path);
  if (frames.empty()) throw InputError({path.string()}, "this index lists no snapshot");
  return frames.back().file;
}

void EarlierFlow::Bounds::include(const Point& point) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], point[axis]);
    high[axis] = std::max(high[axis], point[axis]);
  }
}

double EarlierFlow::Bounds::distance(const Point& point) const {
  Point gap{};
  for (int axis = 0; axis < 3; ++axis)
    gap[axis] = point[axis] - std::clamp(point[axis], low[axis], high[axis]);
  return length(gap);
}

EarlierFlow::EarlierFlow(const std::filesystem::path& file, int dimension, const Gas<double>& gas)
    : file_(file), dimension_(dimension), gas_(gas) {
  const auto refuse = [&] {
    throw InputError(
        {file.string()},
        fmt::format("this is no snapshot of a flow in {} dimensions by [soln-plugin-writer]", dimension));
  };
  const formats::VtuFile snapshot(file);
  mesh_ = snapshot.mesh();
  const std::vector<double> density = snapshot.field("Density").values;
  const std::vector<double> velocity = snapshot.field("Velocity").values;
  const std::vector<double> pressure = snapshot.field("Pressure").values;
  if (mesh_.kinds.empty() || velocity.size() != mesh_.points.size() ||
      3 * density.size() != velocity.size() || pressure.size() != density.size())
    refuse();
  // The conserved variables are the polynomials, so a run on the same mesh gets them back exactly.
  for (std::size_t p = 0; p < density.size(); ++p) {
    const auto state =
        conserved(gas, density[p], tabulate<3>([&](int d) { return velocity[3 * p + d]; }), pressure[p]);
    states_.insert(states_.end(), state.data, state.data + state_width);
  }

  std::vector<Bounds> of_cells;
  for (int cell = 0; cell < std::ssize(mesh_.kinds); ++cell) {
    const std::pair key(mesh_.kinds[cell], nodes_of(cell).size());
    if (!kinds_.contains(key)) {
      constexpr int highest_order = 10;
      if (!cell_shapes.contains(key.first)) refuse();
      const Topology& shape = topology(cell_shapes.at(key.first));
      int order = 1;
      while (order < highest_order && Modes::list(shape, order).size() < key.second) ++order;
      const Points theirs = vtk_nodes(shape, order);
      if (shape.dimension != dimension || theirs.size() != key.second) refuse();
      Kind kind{&shape, Mapping(shape, order, 1), {}};
      for (const Point& node : gmsh_nodes(shape, order)) kind.places.push_back(nearest(theirs, node));
      kinds_.emplace(key, std::move(kind));
    }
    const Dense x = at_nodes(cell, mesh_.points, 3);
    Bounds box{{x(0, 0), x(0, 1), x(0, 2)}, {x(0, 0), x(0, 1), x(0, 2)}};
    for (int n = 1; n < x.rows; ++n) box.include({x(n, 0), x(n, 1), x(n, 2)});
    const Point bulge = 0.1 * (box.high - box.low);
    of_cells.push_back({box.low - bulge, box.high + bulge});
  }
  sorted_.resize(of_cells.size());
  std::iota(sorted_.begin(), sorted_.end(), 0);
  branches_.resize(4 * of_cells.size());
  sort_cells(1, sorted_, of_cells);
}

std::span<const int> EarlierFlow::nodes_of(int cell) const {
  const int first = cell == 0 ? 0 : mesh_.ends[cell - 1];
  return std::span(mesh_.connectivity).subspan(first, mesh_.ends[cell] - first);
}

const EarlierFlow::Kind& EarlierFlow::kind_of(int cell) const {
  return kinds_.at({mesh_.kinds[cell], nodes_of(cell).size()});
}

Dense EarlierFlow::at_nodes(int cell, const std::vector<double>& values, int width) const {
  const std::vector<int>& places = kind_of(cell).places;
  Dense rows(static_cast<int>(places.size()), width);
  for (int n = 0; n < rows.rows; ++n)
    std::copy_n(&values.at(static_cast<std::size_t>(nodes_of(cell)[places[n]]) * width), width, &rows(n, 0));
  return rows;
}

void EarlierFlow::sort_cells(int branch, std::span<int> cells, const std::vector<Bounds>& of_cells) {
  Bounds& box = branches_[branch] = of_cells[cells[0]];
  for (const int cell : cells) {
    box.include(of_cells[cell].low);
    box.include(of_cells[cell].high);
  }
  if (cells.size() == 1) return;
  const Point size = box.high - box.low;
  const auto widest = std::ranges::max_element(size) - size.begin();
  const std::size_t half = cells.size() / 2;
  std::ranges::nth_element(cells, cells.begin() + static_cast<long>(half), {}, [&](int cell) {
    return of_cells[cell].low[widest] + of_cells[cell].high[widest];
  });
  sort_cells(2 * branch, cells.first(half), of_cells);
  sort_cells(2 * branch + 1, cells.subspan(half), of_cells);
}

void EarlierFlow::search(int branch, std::span<const int> cells, const Point& point, bool for_node,
                         Match& match) const {
  if (branches_[branch].distance(point) > (for_node ? match.distance : 0) || match.excess < 0) return;
  if (cells.size() > 1) {
    const std::array halves = {cells.first(cells.size() / 2), cells.subspan(cells.size() / 2)};
    const int first = 2 * branch;
    const int nearer = branches_[first + 1].distance(point) < branches_[first].distance(point) ? 1 : 0;
    for (const int half : {nearer, 1 - nearer}) search(first + half, halves[half], point, for_node, match);
  } else if (for_node) {
    for (const int node : nodes_of(cells[0])) {
      const double* x = &mesh_.points[3 * static_cast<std::size_t>(node)];
      if (const double distance = length(Point{x[0], x[1], x[2]} - point); distance < match.distance)
        match = {.distance = distance, .node = node};
    }
  } else {
    const Kind& kind = kind_of(cells[0]);
    const auto place = kind.mapping.invert(at_nodes(cells[0], mesh_.points, 3), point);
    if (place && kind.topology->excess(*place) < match.excess)
      match = {.cell = cells[0], .excess = kind.topology->excess(*place)};
  }
}

std::vector<double> EarlierFlow::operator()(const Point& point, const Point& within) const {
  // Two meshes of one curved wall differ a little, and so far a polynomial can be continued.
  constexpr double reach = 0.05;
  Match match;
  search(1, sorted_, within, false, match);
  const auto primitive = [&](const double* state) {
    const Flow<double, state_width> flow(gas_, tabulate<state_width>([&](int v) { return state[v]; }));
    std::vector<double> values = {flow.density()};
    values.insert(values.end(), flow.velocity.data, flow.velocity.data + dimension_);
    values.push_back(flow.pressure);
    return values;
  };
  if (match.excess < reach) {
    const Mapping& mapping = kind_of(match.cell).mapping;
    if (const auto place = mapping.invert(at_nodes(match.cell, mesh_.points, 3), point)) {
      const Dense state = mapping.shape_functions().at({*place}) * at_nodes(match.cell, states_, state_width);
      if (auto values = primitive(state.values.data()); values.front() > 0 && values.back() > 0)
        return values;
    }
  }
  match = {};
  search(1, sorted_, point, true, match);
  return primitive(&states_.at(static_cast<std::size_t>(match.node) * state_width));
}

}  // namespace fluvia::cfd
