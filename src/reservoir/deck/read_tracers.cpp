#include <set>

#include <algorithm>
#include "base/text.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {

namespace {

/// A tracer follows a component. Those of an equation of state have the names of CNAMES.
Tracer read_carrier(const Record& record, const Case& model) {
  if (!model.composition)
    return {.name = record.word(1), .carrier = static_cast<Phase>(record.choice(2, {"WATER", "OIL", "GAS"}))};
  std::vector<std::string> names{"WATER"};
  for (const std::string& name : model.composition->names) names.push_back(to_upper(name));
  const auto exact = std::ranges::find(names, record.word(2));
  const int place = exact != names.end() ? static_cast<int>(exact - names.begin()) : record.choice(2, names);
  return {.name = record.word(1), .carrier = place == 0 ? water : gas, .hydrocarbon = place - 1};
}

}  // namespace

void read_tracers(const Source& source, Case& model) {
  const Grid& grid = model.grid;
  std::set<std::string> used;
  for (const Record* record : source.records("TRACER")) {
    Tracer tracer = read_carrier(*record, model);
    if (!model.phases[tracer.carrier]) record->fail("the model lacks the phase in item 2");
    record->ignore({3});  // The name of its unit.
    tracer.initial_concentration.resize(grid.cell_count());
    if (const Keyword* const by_depth = source.find("TVDPF" + tracer.name)) {
      const Curve curve = read_tables(*by_depth, 1, {source.units.length, 1}).front().curve(1);
      for (int cell = 0; cell < grid.cell_count(); ++cell)
        tracer.initial_concentration[cell] = value_at(curve, grid.depth[cell]);
      used.insert(by_depth->name);
    } else if (const Keyword* const by_cell = source.find("TBLKF" + tracer.name)) {
      const std::vector<double> values = exact_numbers(*by_cell, source.lattice.size(), 1);
      for (int cell = 0; cell < grid.cell_count(); ++cell)
        tracer.initial_concentration[cell] = values[grid.cartesian_index[cell]];
      used.insert(by_cell->name);
    }
    model.tracers.push_back(std::move(tracer));
  }
  for (const Keyword& keyword : source.keywords) {
    if ((keyword.name.starts_with("TVDP") || keyword.name.starts_with("TBLK")) &&
        !used.contains(keyword.name) && !source.is_waived(keyword.name)) {
      keyword.fail(
          "is not the one initial state of a tracer that TRACER defines; that is TVDPF or TBLKF and its "
          "name");
    }
  }
}

}  // namespace fluvia::reservoir
