#include "reservoir/summary/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "reservoir/model/mesh.hpp"
#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::string_view always =
    "TIME FPR FOIP FWIP FGIP FOPR FWPR FGPR FOIR FWIR FGIR FOPT FWPT FGPT FOIT FWIT FGIT WBHP WOPR WWPR WGPR "
    "WOIR WWIR WGIR";

/// The mnemonics that a keyword stands for.
std::vector<std::string> expand(const std::string& keyword) {
  if (keyword == "PERFORMA") return words("ELAPSED TCPU TIMESTEP MSUMNEWT MSUMLINS");
  if (keyword == "FMWSET" || keyword == "GMWSET") {
    return words(fmt::format("{0}MWPR {0}MWIN {0}MWPT {0}MWIT", keyword[0]));
  }
  if (keyword != "ALL") return {keyword};
  std::vector<std::string> all = words("YEARS FOIPL FOIPG FGIPL FGIPG FAQR FAQT AAQR AAQT WTHP");
  for (const char* owner : {"F", "G", "W"}) {
    for (const std::string& name :
         words("OPR OPT OIR OIT WPR WPT WIR WIT GPR GPT GIR GIT VPR VPT VIR VIT WCT GOR WGR")) {
      all.push_back(owner + name);
    }
  }
  return all;
}

std::vector<SummaryRequest> usual_requests(const Case& model) {
  std::vector<SummaryRequest> requests;
  for (const std::string& mnemonic : words(always)) requests.push_back({mnemonic, {}, {}});
  requests.insert(requests.end(), model.reporting.summary.begin(), model.reporting.summary.end());
  return requests;
}

std::string cell_label(const Case& model, int cell) {
  const auto [i, j, k] = Lattice{model.grid.dimensions}.position(cell);
  return fmt::format("{}_{}_{}", i + 1, j + 1, k + 1);
}

bool lies_below(const FieldState& field, const Well& well, int group) {
  int above = well.group;
  while (above > 0 && above != group) above = field.groups[above]->parent;
  return above == group;
}

}  // namespace

Summary::Summary(const Case& model) : Summary(model, usual_requests(model)) {}

Summary::Summary(const Case& model, const std::vector<SummaryRequest>& requests) : model_(model) {
  std::set<std::string> unknown;
  for (SummaryRequest request : requests) {
    for (const std::string& mnemonic : expand(request.mnemonic)) {
      request.mnemonic = mnemonic;
      if (!add_request(request)) unknown.insert(mnemonic);
    }
  }
  if (!unknown.empty())
    notes_.push_back("These summary vectors are not computed: " +
                     join({unknown.begin(), unknown.end()}, ", "));
  if (!missing_owners_.empty()) {
    notes_.push_back("SUMMARY names what the model lacks: " +
                     join({missing_owners_.begin(), missing_owners_.end()}, ", "));
  }
}

std::vector<double> Summary::values(const Readings& results) const {
  std::vector<double> row(vectors_.size());
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (values_[column]) row[column] = values_[column](results);
  }
  for (const auto& [field, probes] : probes_) {
    const std::vector<double> fetched = results.cell_values(field, probes.cells);
    for (std::size_t at = 0; at < fetched.size(); ++at) row[probes.columns[at]] = fetched[at];
  }
  for (std::size_t column = 0; column < row.size(); ++column)
    row[column] = (row[column] - vectors_[column].unit.zero) / vectors_[column].unit.size;
  return row;
}

double Summary::value(std::size_t column, const Readings& results) const {
  double value = values_[column] ? values_[column](results) : 0;
  for (const auto& [field, probes] : probes_) {
    const std::size_t at = std::ranges::find(probes.columns, column) - probes.columns.begin();
    if (at < probes.cells.size())
      value = results.cell_values(field, std::span(probes.cells).subspan(at, 1)).front();
  }
  return (value - vectors_[column].unit.zero) / vectors_[column].unit.size;
}

bool Summary::add(const std::string& mnemonic, const std::string& name, int number, Measure measure,
                  Value value) {
  std::string label = name.empty() ? mnemonic : mnemonic + ":" + name;
  const bool has_cell = mnemonic[0] == 'B' || mnemonic[0] == 'C';
  if (number > 0) label += ":" + (has_cell ? cell_label(model_, number - 1) : std::to_string(number));
  if (!labels_.insert(label).second) return false;
  vectors_.push_back({label, mnemonic, name, number, result_unit(measure, model_.reporting.units)});
  values_.push_back(std::move(value));
  return true;
}

std::vector<int> Summary::select(const SummaryRequest& request, const std::vector<std::string>& names) {
  std::vector<int> selected;
  // Without names, a vector of groups leaves out the field.
  for (int at = request.mnemonic[0] == 'G' ? 1 : 0; request.names.empty() && at < std::ssize(names); ++at)
    selected.push_back(at);
  for (const std::string& pattern : request.names) {
    const std::size_t before = selected.size();
    for (int at = 0; at < std::ssize(names); ++at) {
      if (matches(pattern, names[at])) selected.push_back(at);
    }
    if (selected.size() == before)
      missing_owners_.insert((request.mnemonic[0] == 'G' ? "group " : "well ") + pattern);
  }
  return selected;
}

std::vector<int> Summary::select(const SummaryRequest& request, const std::set<int>& numbers) {
  if (request.numbers.empty()) return {numbers.begin(), numbers.end()};
  std::vector<int> selected;
  for (const int number : request.numbers) {
    if (numbers.contains(number)) {
      selected.push_back(number);
    } else {
      missing_owners_.insert(fmt::format("{} {}", request.mnemonic[0] == 'R' ? "region" : "aquifer", number));
    }
  }
  return selected;
}

bool Summary::add_request(const SummaryRequest& request) {
  if (const auto quantity = run_quantity(request.mnemonic)) {
    add(request.mnemonic, "", 0, quantity->measure,
        [this, value = quantity->value](const Readings& now) { return value(now, model_); });
    return true;
  }
  switch (request.mnemonic[0]) {
    case 'F': return add_field(request);
    case 'G':
      return std::ranges::all_of(select(request, model_.schedule.group_names),
                                 [&](int group) { return add_group(request.mnemonic, group); });
    case 'W': return add_wells(request);
    case 'C': return add_connections(request);
    case 'R': return add_regions(request);
    case 'A': return add_aquifers(request);
    case 'B': return add_block(request);
    default: return false;
  }
}

bool Summary::add_field(const SummaryRequest& request) {
  const std::string& mnemonic = request.mnemonic;
  if (const auto quantity = region_quantity(mnemonic.substr(1))) {
    add(mnemonic, "", 0, quantity->measure,
        [value = quantity->value](const Readings& now) { return value(now.field); });
    return true;
  }
  if (mnemonic != "FAQR" && mnemonic != "FAQT" && mnemonic != "FNQR" && mnemonic != "FNQT")
    return add_group(mnemonic, 0);
  const auto quantity = *aquifer_quantity(mnemonic.substr(2));
  const auto list = mnemonic[1] == 'A' ? &Readings::analytic_aquifers : &Readings::numerical_aquifers;
  add(mnemonic, "", 0, quantity.measure, [=](const Readings& now) {
    double sum = 0;
    for (const AquiferResult& aquifer : now.*list) sum += quantity.value(aquifer);
    return sum;
  });
  return true;
}

bool Summary::add_group(const std::string& mnemonic, int group) {
  const std::string name = mnemonic[0] == 'G' ? model_.schedule.group_names[group] : "";
  if (const auto solute = solute_quantity(model_, mnemonic.substr(1))) {
    add(mnemonic, name, 0, solute->measure,
        [group, value = solute->value](const Readings& now) { return value(now.groups[group]); });
    return true;
  }
  if (const auto quantity = group_quantity(mnemonic.substr(1))) {
    needs_potentials_ |= quantity->is_potential;
    add(mnemonic, name, 0, quantity->measure,
        [group, value = quantity->value](const Readings& now) { return value(now.groups[group]); });
    return true;
  }
  const auto share = well_count_quantity(mnemonic.substr(1));
  if (!share) return false;
  add(mnemonic, name, 0, Measure::none, [group, value = share->value](const Readings& now) {
    const FieldState& field = *now.in_force;
    double count = 0;
    for (std::size_t well = 0; well < field.wells.size(); ++well) {
      if (field.wells[well] && lies_below(field, *field.wells[well], group))
        count += value(now.wells[well], *field.wells[well]);
    }
    return count;
  });
  return true;
}

bool Summary::add_wells(const SummaryRequest& request) {
  const std::vector<std::string>& names = model_.schedule.well_names;
  for (const int well : select(request, names)) {
    if (const auto solute = solute_quantity(model_, request.mnemonic.substr(1))) {
      add(request.mnemonic, names[well], 0, solute->measure,
          [well, value = solute->value](const Readings& now) { return value(now.wells[well]); });
      continue;
    }
    // WPI is the index of the well's own phase.
    const char phase = "WOG"[model_.schedule.last_state->wells[well]->phase];
    const auto quantity =
        well_quantity(request.mnemonic == "WPI" ? fmt::format("PI{}", phase) : request.mnemonic.substr(1));
    if (!quantity) return false;
    needs_potentials_ |= quantity->is_potential;
    add(request.mnemonic, names[well], 0, quantity->measure,
        [well, value = quantity->value](const Readings& now) {
          const auto& defined = now.in_force->wells[well];
          return defined ? value(now.wells[well], *defined) : 0;
        });
  }
  return true;
}

bool Summary::add_connections(const SummaryRequest& request) {
  const auto quantity = connection_quantity(request.mnemonic.substr(1));
  const bool is_factor = request.mnemonic == "CTFAC";
  if (!quantity && !is_factor) return false;
  const std::vector<std::string>& names = model_.schedule.well_names;
  for (const int well : select(request, names)) {
    bool is_found = request.cell < 0;
    for (const Connection& connection : model_.schedule.last_state->wells[well]->connections) {
      const int cell = connection.cell;
      const int cartesian = model_.grid.cartesian_index[cell];
      if (request.cell >= 0 && request.cell != cartesian) continue;
      is_found = true;
      const Value factor = [well, cell](const Readings& now) {
        const auto& defined = now.in_force->wells[well];
        if (!defined) return 0.0;
        const auto found = std::ranges::find(defined->connections, cell, &Connection::cell);
        return found == defined->connections.end() ? 0 : found->factor;
      };
      const Value flow = [well, cell, quantity](const Readings& now) {
        const auto found = std::ranges::find(now.wells[well].connections, cell, &ConnectionResult::cell);
        return found == now.wells[well].connections.end() ? 0 : quantity->value(*found);
      };
      add(request.mnemonic, names[well], cartesian + 1,
          is_factor ? Measure::transmissibility : quantity->measure, is_factor ? factor : flow);
    }
    if (!is_found)
      missing_owners_.insert(fmt::format("connection {}:{}", names[well], cell_label(model_, request.cell)));
  }
  return true;
}

bool Summary::add_regions(const SummaryRequest& request) {
  const std::string name = request.mnemonic.substr(1);
  const auto stored = region_quantity(name);
  const auto through_wells = name.size() == 3 && name[1] != 'F' ? connection_quantity(name) : std::nullopt;
  if (!stored && !through_wells) return false;
  const std::vector<int>& region_of = model_.regions.fluid_in_place;
  std::set<int> numbers;
  for (int number = std::ranges::max(region_of) + 1; number > 0; --number) numbers.insert(number);
  for (const int number : select(request, numbers)) {
    if (stored) {
      add(request.mnemonic, "", number, stored->measure,
          [number, value = stored->value](const Readings& now) { return value(now.regions[number - 1]); });
      continue;
    }
    add(request.mnemonic, "", number, through_wells->measure,
        [=, &region_of, is_rate = name[2] == 'R'](const Readings& now) {
          double sum = 0;
          for (const WellResult& well : now.wells) {
            for (const ConnectionResult& connection : well.connections) {
              if (region_of[connection.cell] == number - 1)
                sum += through_wells->value(connection) * (is_rate ? well.efficiency : 1);
            }
          }
          return sum;
        });
  }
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
  const auto quantity = cell_quantity(request.mnemonic.substr(1));
  if (!quantity) return false;
  const std::vector<int>& active = model_.grid.cartesian_index;
  const auto cell = std::ranges::lower_bound(active, request.cell);
  if (cell == active.end() || *cell != request.cell) {
    missing_owners_.insert("active cell " + cell_label(model_, request.cell));
  } else if (add(request.mnemonic, "", request.cell + 1, quantity->measure, {})) {
    probes_[quantity->field].cells.push_back(static_cast<int>(cell - active.begin()));
    probes_[quantity->field].columns.push_back(vectors_.size() - 1);
  }
  return true;
}

}  // namespace fluvia::reservoir
