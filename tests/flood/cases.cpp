#include "flood/cases.hpp"

#include <random>

#include "flood/input/triangle_mesh.hpp"

namespace fluvia::flood {
namespace {

TriangleMesh shaken_mesh(const formats::RasterGrid& grid) {
  std::mt19937 random(1);
  const auto shake = [&](int k, int last) {
    return k % last == 0 ? k : k + 0.3 * (random() * 0x1p-32 - 0.5);
  };
  formats::MeshFile file;
  for (int row = 0; row <= grid.rows; ++row) {
    for (int column = 0; column <= grid.columns; ++column) {
      file.nodes.push_back({shake(column, grid.columns) * grid.dx, shake(row, grid.rows) * grid.dy, 0});
    }
  }
  const formats::ElementType triangle{2, formats::ElementShape::triangle, 1, 3};
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int first = cell + cell / grid.columns;
    const std::array corners = {first, first + 1, first + grid.columns + 2, first + grid.columns + 1};
    const unsigned turn = random() % 2;
    for (const unsigned k : {turn, turn + 2}) {
      file.add(triangle, {}, cell, std::array{corners[k], corners[(k + 1) % 4], corners[(k + 2) % 4]});
    }
  }
  return connect_triangles(file, {});
}

}  // namespace

Case rectangle(Cells kind, int columns, int rows, Point size, const Function& bed) {
  Case model{.end = 1e5};
  const formats::RasterGrid grid{columns, rows, 0, 0, size.x / columns, size.y / rows};
  if (kind == Cells::raster) {
    model.terrain.grid = grid;
  } else {
    TriangleMesh& mesh = model.terrain.mesh = shaken_mesh(grid);
    for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
      const double z = bed(mesh.nodes[node].x, mesh.nodes[node].y);
      mesh.elevations[node] = std::isnan(z) ? 9 : z;
    }
  }
  model.terrain.bed.resize(kind == Cells::raster ? grid.cells() : 2 * grid.cells());
  model.terrain.bed = field(model, bed).values;
  return model;
}

Field field(const Case& model, const Function& value) {
  Field result;
  for (int cell = 0; cell < model.terrain.cells(); ++cell) {
    const Point centre = model.terrain.centre(cell);
    result.values.push_back(value(centre.x, centre.y));
  }
  return result;
}

Boundary side(const Case& model, int which, BoundaryKind kind, const TimeSeries& value) {
  Boundary boundary{"side", kind, value, std::vector<TimeSeries>(model.solutes.size())};
  for (const Face& face : model.terrain.rim()) {
    const auto [from, to] = model.terrain.ends(face);
    const Point along = to - from;
    if (which == (along.x == 0 ? along.y > 0 : 2 + (along.x < 0))) boundary.faces.push_back(face);
  }
  return boundary;
}

TestRun::TestRun(Case of, device::Device& device, device::Precision precision)
    : model([&] {
        of.rain.concentrations.resize(of.solutes.size());
        return std::move(of);
      }()),
      solver(model, device, precision, state) {
  solver.start();
}

TestRun& TestRun::until(double time) {
  while (solver.time() < time && !solver.steady()) solver.step(time);
  return *this;
}

double TestRun::error(const std::vector<double>& values, const Function& exact) const {
  const Field expected = field(model, exact);
  double missed = 0;
  double whole = 0;
  for (int cell = 0; cell < model.terrain.cells(); ++cell) {
    missed += std::abs(values[cell] - expected[cell]) * model.terrain.area(cell);
    whole += std::abs(expected[cell]) * model.terrain.area(cell);
  }
  return missed / whole;
}

double TestRun::imbalance(int quantity) const {
  const Balances balances = solver.balances();
  return std::abs(solver.stored()[quantity] - balances.expected(quantity)) / balances.supplied(quantity);
}

double largest(const std::vector<double>& values) {
  double most = 0;
  for (const double value : values) most = std::fmax(most, std::abs(value));
  return most;
}

}  // namespace fluvia::flood
