#include "reservoir/state/domain.hpp"

#include <algorithm>
#include <numeric>

#include "base/release.hpp"
#include "comm/partition.hpp"
#include "reservoir/field/well_layout.hpp"

namespace fluvia::reservoir {
namespace {

/// Numbers the sets of cells that must stay together: those of a well, or of wells that share a cell.
std::vector<int> bundle_wells(const Case& model) {
  std::vector<int> first(model.grid.cell_count());
  std::iota(first.begin(), first.end(), 0);
  const auto first_of = [&](int cell) {
    while (first[cell] != cell) cell = first[cell] = first[first[cell]];
    return cell;
  };
  const WellLayout layout(model);
  for (int well = 0; well < layout.well_count(); ++well) {
    for (int slot = layout.first_slot(well) + 1; slot < layout.end_slot(well); ++slot) {
      const int a = first_of(layout.cell_of(slot - 1));
      const int b = first_of(layout.cell_of(slot));
      first[std::max(a, b)] = std::min(a, b);
    }
  }
  std::vector<int> bundles(first.size());
  for (int cell = 0, count = 0; cell < std::ssize(first); ++cell)
    bundles[cell] = first_of(cell) == cell ? count++ : bundles[first_of(cell)];
  return bundles;
}

/// The rank of each cell. Cutting a face costs its transmissibility, which keeps strong couplings inside the
/// ranks' preconditioners.
std::vector<int> choose_owners(const comm::Communicator& ranks, const Case& model) {
  if (ranks.alone()) return std::vector<int>(model.grid.cell_count());
  std::vector<int> owners = bundle_wells(model);
  const int count = std::ranges::max(owners) + 1;
  const std::vector<int> of_bundles = comm::partition(ranks, count, [&] {
    const std::vector<Face>& faces = model.grid.faces;
    double total = 0;
    for (const Face& face : faces) total += face.transmissibility;
    constexpr double mean_weight = 20;
    const double scale = total > 0 ? mean_weight * static_cast<double>(faces.size()) / total : 0;
    comm::Network network{count, {}, std::vector<int>(count)};
    network.links.reserve(faces.size());
    for (const Face& face : faces)
      network.links.push_back(
          {owners[face.first], owners[face.second], 1 + static_cast<int>(scale * face.transmissibility)});
    for (const int bundle : owners) ++network.work[bundle];
    return network;
  });
  for (int& owner : owners) owner = of_bundles[owner];
  return owners;
}

}  // namespace

Domain::Domain(device::Device& device, const comm::Communicator& ranks, const Case& model) {
  const std::vector<int> owners = choose_owners(ranks, model);
  std::vector<int>& held = ordering_.original;
  std::vector<int>& places = ordering_.renumbered;
  places.assign(owners.size(), -1);
  const auto hold = [&](int cell) {
    if (places[cell] >= 0) return;
    places[cell] = static_cast<int>(held.size());
    held.push_back(cell);
  };
  for (int cell = 0; cell < std::ssize(owners); ++cell) {
    if (owners[cell] == ranks.rank()) hold(cell);
  }
  own_count_ = static_cast<int>(held.size());
  for (const auto* pairs : {&model.grid.faces, &model.grid.couplings}) {
    for (const Face& face : *pairs) {
      if (holds(face)) hold(face.first), hold(face.second);
    }
  }

  const int ghost_count = static_cast<int>(held.size()) - own_count_;
  const linalg::Ordering stages = device.traits().massively_parallel
                                      ? linalg::cyclic_ordering(graph(model.grid), ghost_count)
                                      : linalg::wavefront_ordering(graph(model.grid), ghost_count);
  ordering_.stage_starts = stages.stage_starts;
  const std::vector<int> unordered = std::exchange(held, {});
  share_ = {static_cast<int>(unordered.size()), model.grid.cell_count()};
  std::vector<comm::Ghost> ghosts;
  for (int place = 0; place < share_.places(); ++place) {
    const int cell = held.emplace_back(unordered[stages.original[place]]);
    places[cell] = place;
    if (place < own_count_) {
      share_.own(place, cell);
    } else {
      share_.mirror(place, cell);
    }
    if (place >= own_count_) ghosts.push_back({place, owners[cell], cell});
  }
  const std::vector<int> rows = linalg::ask_owners(ranks, ghosts, [&](int cell) { return places[cell]; });
  for (int k = 0; k < ghost_count; ++k) ghosts[k].item = rows[k];
  sharing_ = std::make_shared<linalg::Sharing>(ranks, device, own_count_, std::move(ghosts));
}

linalg::Graph Domain::graph(const Grid& grid) const {
  std::vector<std::pair<int, int>> edges;
  edges.reserve(std::min(grid.faces.size(), 4 * ordering_.original.size()));
  for (const auto* pairs : {&grid.faces, &grid.couplings}) {
    for (const Face& face : *pairs) {
      if (holds(face))
        edges.emplace_back(ordering_.renumbered[face.first], ordering_.renumbered[face.second]);
    }
  }
  return linalg::graph_of_edges(static_cast<int>(ordering_.original.size()), edges);
}

void release_cell_arrays(Case& model) {
  Grid& grid = model.grid;
  release(grid.cartesian_index, grid.pore_volume, grid.depth, grid.top, grid.bottom, grid.faces,
          grid.flux_terms, grid.couplings, grid.face_geometry, grid.bulk_volume, grid.rock_volume);
  release(model.regions, model.initial, model.properties.scaling, model.properties.overburden,
          grid.block_height, model.reporting.mesh, model.reporting.rock);
  for (Tracer& tracer : model.tracers) release(tracer.initial_concentration);
  if (model.thermal) release(model.thermal->rock_heat_capacity);
  if (model.storage) release(model.storage->dispersivity);
  for (Module& module : model.modules) release(module.initial_concentration, module.of_cells);
}

}  // namespace fluvia::reservoir
