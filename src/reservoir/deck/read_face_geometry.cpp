#include "reservoir/deck/read_face_geometry.hpp"

#include <algorithm>

#include "reservoir/deck/items.hpp"
#include "reservoir/deck/module_reader.hpp"
#include "reservoir/deck/read_faces.hpp"
#include "reservoir/discretise/grid/consistent_flux.hpp"

namespace fluvia::reservoir {

namespace {

std::vector<double> conductivities(const Source& source, CellArrays& arrays, const Case& model) {
  if (!model.thermal) return std::vector<double>(model.grid.cell_count());
  if (!arrays.has("THCONR")) source.fail("a thermal model needs THCONR in GRID");
  return arrays.gather("THCONR", model.grid.cartesian_index, as::conductivity(1, source.units));
}

void read_boundary_faces(const Source& source, const GridCells& cells,
                         const std::vector<double>& conductivity, Grid& grid) {
  for (const NamedRecord& record : records_of(source, "BCCON")) {
    const Direction side = record.side();
    record.box("i1").for_each(source.lattice, [&](int cartesian) {
      const int cell = cells.active_index[cartesian];
      if (cell < 0) return;
      const CellShape shape = cells.mesh->shape(cartesian);
      const CellSide outer = cells.mesh->side(cartesian, side.axis, side.forwards);
      const double area =
          cells.mesh->polyhedra() != nullptr ? outer.area : shape.volume / shape.size[side.axis];
      if (area == 0) return;
      const double reach = area / outer.distance;
      const double depth = grid.depth[cell] + outer.depth - shape.depth();
      const double net = side.axis < 2 ? cells.rock.net_to_gross[cartesian] : 1;
      grid.boundary_faces.push_back({record.integer("number"), cell, area, depth,
                                     reach * net * cells.rock.permeability[side.axis][cartesian],
                                     reach * conductivity[cell]});
    });
  }
}

using MeasuredFaces = std::vector<std::pair<Face, FaceGeometry>>;

/// `rock` has only the states of the cells; the other arrays are over the active ones.
MeasuredFaces measure_links(const Source& source, const GridCells& cells, Conductors rock,
                            const std::vector<double>& conductivity, const std::vector<double>& porosity) {
  const Mesh& mesh = *cells.mesh;
  // With a permeability of one, a link's transmissibility is its area over the distance between the centres.
  rock.net_to_gross.assign(mesh.size(), 1);
  rock.permeability.fill(rock.net_to_gross);
  MeasuredFaces all;
  for (const Link& link : link_cells(mesh, rock, joining_of(source, mesh), std::nullopt)) {
    const int a = cells.active_index[link.first];
    const int b = cells.active_index[link.second];
    const double to_a = mesh.shape(link.first).size[link.axis] / 2;
    const double to_b = mesh.shape(link.second).size[link.axis] / 2;
    const double area = link.transmissibility * (to_a + to_b);
    all.emplace_back(Face{std::min(a, b), std::max(a, b), 0},
                     FaceGeometry{area * in_series(conductivity[a] / to_a, conductivity[b] / to_b),
                                  area * in_series(porosity[a] / to_a, porosity[b] / to_b),
                                  area * (porosity[a] + porosity[b]) / 2});
  }
  return all;
}

MeasuredFaces measure_junctions(const GridCells& cells, const Conductors& rock,
                                const std::vector<double>& conductivity,
                                const std::vector<double>& porosity) {
  const Polyhedra& polyhedra = *cells.mesh->polyhedra();
  const auto links_by = [&](const std::vector<double>& values) {
    return link_junctions(polyhedra.junctions(), rock,
                          [&](int cell, const Point&) { return values[cells.active_index[cell]]; });
  };
  const std::vector<Link> of_heat = links_by(conductivity);
  const std::vector<Link> of_pores = links_by(porosity);
  MeasuredFaces all;
  for (std::size_t k = 0; k < of_heat.size(); ++k) {
    const auto [a, b] =
        std::minmax(cells.active_index[of_heat[k].first], cells.active_index[of_heat[k].second]);
    const double distance = norm(polyhedra.centre(of_heat[k].first) - polyhedra.centre(of_heat[k].second));
    all.emplace_back(Face{a, b, 0}, FaceGeometry{of_heat[k].transmissibility, of_pores[k].transmissibility,
                                                 of_pores[k].transmissibility * distance});
  }
  return all;
}

}  // namespace

void read_face_geometry(const Source& source, CellArrays& arrays, const GridCells& cells, Case& model) {
  const bool has_processes =
      model.thermal || model.storage || source.find("DIFFUSE") != nullptr || !modules_of(source).empty();
  if (!has_processes && source.find("BCCON") == nullptr) return;
  Grid& grid = model.grid;
  const Mesh& mesh = *cells.mesh;
  const std::vector<double> conductivity = conductivities(source, arrays, model);
  read_boundary_faces(source, cells, conductivity, grid);
  if (!has_processes) return;
  const std::vector<double> porosity = arrays.gather("PORO", grid.cartesian_index);
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    const int cartesian = grid.cartesian_index[cell];
    grid.bulk_volume.push_back(mesh.shape(cartesian).volume);
    grid.rock_volume.push_back(grid.bulk_volume.back() *
                               (1 - porosity[cell] * cells.rock.net_to_gross[cartesian]));
  }

  Conductors rock{.state = cells.rock.state};
  for (const NumericalAquifer& aquifer : model.numerical_aquifers) {
    for (const int cell : aquifer.cells) {
      rock.state[grid.cartesian_index[cell]] = CellState::inactive;  // It does not lie where the grid has it.
      grid.bulk_volume[cell] = grid.pore_volume[cell] / porosity[cell];
      grid.rock_volume[cell] = grid.bulk_volume[cell] - grid.pore_volume[cell];
    }
  }
  std::vector<std::pair<Face, FaceGeometry>> all =
      mesh.polyhedra() != nullptr ? measure_junctions(cells, rock, conductivity, porosity)
                                  : measure_links(source, cells, rock, conductivity, porosity);
  std::vector<std::pair<Face, FaceGeometry>> of_flow;
  for (const Face& face : grid.faces) of_flow.emplace_back(face, FaceGeometry());
  all.insert(all.begin(), of_flow.begin(), of_flow.end());
  const auto ends = [](const Face& face) { return std::pair(face.first, face.second); };
  std::ranges::stable_sort(all, {}, [&](const auto& entry) { return ends(entry.first); });
  grid.faces.clear();
  for (const auto& [face, geometry] : all) {
    if (grid.faces.empty() || ends(grid.faces.back()) != ends(face)) {
      grid.faces.push_back(face);
      grid.face_geometry.emplace_back();
    }
    // Links that the deck gives itself have no geometry: no conduction, no diffusion, and no shear.
    grid.face_geometry.back() = geometry.pore_area > 0 ? geometry : FaceGeometry{0, 0, 1e30};
  }
}

}  // namespace fluvia::reservoir
