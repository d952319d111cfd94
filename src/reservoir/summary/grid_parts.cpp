#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "reservoir/summary/summary.hpp"

// The vectors of regions, aquifers, cells and local grids.

namespace fluvia::reservoir {

bool Summary::add_regions(const SummaryRequest& request) {
  const std::string set = region_set_of(request.mnemonic);
  std::string name = request.mnemonic.substr(1, 4);
  std::erase(name, '_');
  const auto stored = region_quantity(name);
  const auto through_wells = name.size() == 3 && name[1] != 'F' ? connection_quantity(name) : std::nullopt;
  const Regions& regions = model_.regions;
  if ((!stored && !through_wells) || (!set.empty() && !regions.other_sets.contains(set))) return false;
  const std::vector<int>& region_of = set.empty() ? regions.fluid_in_place : regions.other_sets.at(set);
  std::set<int> numbers;
  for (int number = std::ranges::max(region_of) + 1; number > 0; --number) numbers.insert(number);
  for (const int number : select(request, numbers)) {
    if (stored) {
      add(request.mnemonic, "", number, stored->measure,
          [set, number, value = stored->value](const Readings& now) {
            return value((set.empty() ? now.regions : now.other_regions.at(set))[number - 1]);
          });
      continue;
    }
    std::set<int> connected;
    for (const auto& [address, site] : model_.capacity.sites) {
      if (site.cell >= 0 && region_of[site.cell] == number - 1) connected.insert(site.cell);
    }
    add(request.mnemonic, "", number, through_wells->measure,
        [=, is_rate = name[2] == 'R'](const Readings& now) {
          double sum = 0;
          for (const WellResult& well : now.wells) {
            for (const ConnectionResult& connection : well.connections) {
              if (connected.contains(connection.cell))
                sum += through_wells->value(connection) * (is_rate ? well.efficiency : 1);
            }
          }
          return sum;
        });
  }
  return true;
}

bool Summary::add_region_flow(const SummaryRequest& request) {
  const auto quantity = region_flow_quantity(request.mnemonic.substr(1));
  if (!quantity || request.numbers.size() != 2) return false;
  const int from = request.numbers[0];
  const int to = request.numbers[1];
  const auto& pairs = model_.reporting.region_pairs;
  const auto pair = std::ranges::find(pairs, std::pair(from - 1, to - 1));
  if (pair == pairs.end()) return false;
  add({.label = fmt::format("{}:{}-{}", request.mnemonic, from, to),
       .mnemonic = request.mnemonic,
       .number = from + 32768 * (to + 10),  // As ECLIPSE files have it.
       .unit = result_unit(quantity->measure, model_.reporting.units)},
      [place = pair - pairs.begin(), value = quantity->value](const Readings& now) {
        return value(now.region_flows[place]);
      });
  return true;
}

bool Summary::add_aquifers(const SummaryRequest& request) {
  const bool analytic = request.mnemonic.starts_with("AA");
  const auto quantity = analytic || request.mnemonic.starts_with("AN")
                            ? aquifer_quantity(request.mnemonic.substr(2))
                            : std::nullopt;
  if (!quantity) return false;
  std::set<int> ids;
  if (analytic) {
    for (const AnalyticAquifer& aquifer : model_.analytic_aquifers) ids.insert(aquifer.id);
  } else {
    for (const NumericalAquifer& aquifer : model_.numerical_aquifers) ids.insert(aquifer.id);
  }
  for (const int id : select(request, ids)) {
    add(request.mnemonic, "", id, quantity->measure, [=](const Readings& now) {
      const std::vector<AquiferResult>& list = analytic ? now.analytic_aquifers : now.numerical_aquifers;
      const auto found = std::ranges::find(list, id, &AquiferResult::id);
      return found == list.end() ? 0 : quantity->value(*found);
    });
  }
  return true;
}

bool Summary::add_block(const SummaryRequest& request) {
  const auto quantity = cell_quantity(model_, request.mnemonic.substr(1));
  if (!quantity) return false;
  const Grid& grid = model_.grid;
  const auto [local_grid, index] = grid.locate(request.cell);
  std::vector<int> cells;
  if (local_grid < 0) {
    cells = grid.cells_at(index);
  } else if (grid.local_grids[local_grid].cells[index] >= 0) {
    cells = {grid.local_grids[local_grid].cells[index]};
  }

  if (cells.empty()) {
    missing_owners_.insert("active cell " + cell_label(request.cell));
  } else if (cells.size() > 1) {  // A host has the mean of its cells, or the sum of their volumes.
    std::vector<double> weights;
    for (const int cell : cells) weights.push_back(grid.pore_volume[cell]);
    const double volume = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight = quantity->field == CellField::pore_volume ? 1 : weight / volume;
    add(request.mnemonic, "", request.cell + 1, quantity->measure, [=](const Readings& now) {
      return std::inner_product(weights.begin(), weights.end(),
                                now.cell_values(quantity->field, cells).begin(), 0.0);
    });
  } else if (add(request.mnemonic, "", request.cell + 1, quantity->measure, {})) {
    probes_[quantity->field].cells.push_back(cells.front());
    probes_[quantity->field].columns.push_back(vectors_.size() - 1);
  }
  return true;
}

bool Summary::add_local(const SummaryRequest& request) {
  if (request.local_grid < 0) return false;
  SummaryRequest plain = request;
  plain.mnemonic.erase(0, 1);
  const auto twin = std::make_shared<const Summary>(model_, std::vector{plain});
  missing_owners_.insert(twin->missing_owners_.begin(), twin->missing_owners_.end());
  needs_potentials_ |= twin->needs_potentials();
  for (std::size_t column = 0; column < twin->vectors().size(); ++column) {
    SummaryVector vector = twin->vectors()[column];
    vector.label.replace(0, plain.mnemonic.size(),
                         request.mnemonic + ":" + model_.grid.local_grids[request.local_grid].name);
    vector.mnemonic = request.mnemonic;
    vector.local_grid = request.local_grid;
    add(vector, [twin, column, unit = vector.unit](const Readings& now) {
      return twin->value(column, now) * unit.size + unit.zero;
    });
  }
  return !twin->vectors().empty() || !twin->missing_owners_.empty();
}

}  // namespace fluvia::reservoir
