#include "mhd/output/snapshots.hpp"

#include <fmt/core.h>

#include "base/files.hpp"

namespace fluvia::mhd {
namespace {

std::array<double, 3> drawn_at(const Case& model, const Index& corner) {
  std::array<double, 3> x{};
  for (int axis = 0; axis < 3; ++axis)
    x[axis] = model.axes[axis].at(model.axes[axis].active() ? corner[axis] : 0.5);
  if (!model.spacetime.spin) return x;
  const double r = std::exp(x[0]);
  const double phi = model.axes[2].active() ? x[2] : 0;
  return {r * std::sin(x[1]) * std::cos(phi), r * std::sin(x[1]) * std::sin(phi), r * std::cos(x[1])};
}

template <class Visit>
void for_each_index(const Index& end, const Visit& visit) {
  for (int k = 0; k < end[2]; ++k) {
    for (int j = 0; j < end[1]; ++j) {
      for (int i = 0; i < end[0]; ++i) visit(Index{i, j, k});
    }
  }
}

Index cell_counts(const Case& model) {
  return {model.axes[0].cells, model.axes[1].cells, model.axes[2].cells};
}

}  // namespace

formats::VtkMesh vtk_mesh(const Case& model) {
  Index points = cell_counts(model);
  std::vector<int> corners = {0};
  int stride = 1;
  int dimensions = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.axes[axis].active()) continue;
    const int before = 1 << dimensions++;
    // A quadrilateral's corners go round, and a hexahedron is two quadrilaterals.
    for (int k = 0; k < before; ++k) corners.push_back(corners[dimensions == 2 ? 1 - k : k] + stride);
    stride *= ++points[axis];
  }
  using formats::VtkCell;
  const VtkCell kind = std::array{VtkCell::line, VtkCell::quadrilateral, VtkCell::hexahedron}[dimensions - 1];
  formats::VtkMesh mesh;
  for_each_index(points, [&](const Index& corner) {
    for (const double coordinate : drawn_at(model, corner)) mesh.points.push_back(coordinate);
  });
  std::vector<int> placed;
  for_each_index(cell_counts(model), [&](const Index& cell) {
    placed = corners;
    for (int& corner : placed) corner += cell[0] + points[0] * (cell[1] + points[1] * cell[2]);
    mesh.add_cell(kind, placed);
  });
  return mesh;
}

run::Fields snapshot_fields(const Case& model, const Solver& solver) {
  const Index cells = cell_counts(model);
  run::Fields fields;
  for (int k = 0; k < std::ssize(quantity_names); ++k)
    fields.emplace_back(quantity_names[k],
                        NumberArray{solver.values(static_cast<Quantity>(k)), {cells[2], cells[1], cells[0]}});
  for (int k = 0; k < std::ssize(model.scalars); ++k)
    fields.emplace_back(model.scalars[k],
                        NumberArray{solver.scalar_values(k), {cells[2], cells[1], cells[0]}});
  return fields;
}

formats::VtkData vtk_data(run::Fields fields) {
  formats::VtkData data;
  for (auto& [name, array] : fields) data.cells.push_back({name, std::move(array.values)});
  return data;
}

void write_brick(run::Folder& folder, const std::string& stem, const std::string& name,
                 const std::vector<double>& values, const Case& model, const Solver& solver) {
  const auto& [x, y, z] = model.axes;
  if (!solver.ranks().root()) return;
  write_file(folder.file(stem + ".dat"),
             {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  write_file(
      folder.file(stem + ".bov"),
      fmt::format("TIME: {}\nDATA_FILE: {}.dat\nDATA_SIZE: {} {} {}\nDATA_FORMAT: DOUBLE\nVARIABLE: {}\n"
                  "DATA_ENDIAN: LITTLE\nCENTERING: zonal\nBRICK_ORIGIN: {} {} {}\nBRICK_SIZE: {} {} {}\n",
                  solver.time(), stem, x.cells, y.cells, z.cells, name, x.low, y.low, z.low, x.high - x.low,
                  y.high - y.low, z.high - z.low));
}

void write_bricks(run::Folder& folder, const std::string& label, const Case& model, const Solver& solver) {
  for (int k = 0; k < std::ssize(quantity_names); ++k) {
    const std::string name = quantity_names[k];
    write_brick(folder, fmt::format("{}_{}", name, label), name, solver.values(static_cast<Quantity>(k)),
                model, solver);
  }
  for (int k = 0; k < std::ssize(model.scalars); ++k) {
    const std::string& name = model.scalars[k];
    write_brick(folder, fmt::format("{}_{}", name, label), name, solver.scalar_values(k), model, solver);
  }
}

void write_table(run::Destination& destination, const Case& model, const Solver& solver) {
  std::vector<std::string> names(axis_names.begin(), axis_names.end());
  std::vector<std::vector<double>> columns;
  for (int k = 0; k <= static_cast<int>(Quantity::Bz); ++k) {
    names.emplace_back(quantity_names[k]);
    columns.push_back(solver.values(static_cast<Quantity>(k)));
  }
  for (int k = 0; k < std::ssize(model.scalars); ++k) {
    names.push_back(model.scalars[k]);
    columns.push_back(solver.scalar_values(k));
  }
  if (!solver.ranks().root()) return;
  run::TableWriter table = destination.whole_table("final.csv", names);
  std::size_t row = 0;
  for_each_index(cell_counts(model), [&](const Index& cell) {
    for (int axis = 0; axis < 3; ++axis) table.number(model.axes[axis].at(cell[axis] + 0.5));
    for (const std::vector<double>& column : columns) table.number(column[row]);
    table.end_row();
    ++row;
  });
  table.flush();
}

}  // namespace fluvia::mhd
