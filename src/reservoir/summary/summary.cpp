#include "reservoir/summary/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/model/mesh.hpp"
#include "reservoir/model/names.hpp"
#include "reservoir/summary/block_pressure.hpp"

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

std::optional<Quantity<Streams>> solute_or_carried(const Case& model, const std::string& name) {
  const auto solute = solute_quantity(model, name);
  return solute ? solute : carried_quantity(model, name);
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
  if (number > 0) label += ":" + (has_cell ? cell_label(number - 1) : std::to_string(number));
  return add({label, mnemonic, name, number, result_unit(measure, model_.reporting.units)}, std::move(value));
}

bool Summary::add(SummaryVector vector, Value value) {
  if (!labels_.insert(vector.label).second) return false;
  vectors_.push_back(std::move(vector));
  values_.push_back(std::move(value));
  return true;
}

std::string Summary::cell_label(int address) const {
  const Grid& grid = model_.grid;
  const auto [local_grid, index] = grid.locate(address);
  const auto [i, j, k] =
      Lattice{local_grid < 0 ? grid.dimensions : grid.local_grids[local_grid].mesh->dimensions}.position(
          index);
  return fmt::format("{}_{}_{}", i + 1, j + 1, k + 1);
}

const Well& Summary::last_state_of(int well) const {
  static const Well never_defined;
  const std::shared_ptr<const Well>& last = model_.schedule.last_state->wells[well];
  return last ? *last : never_defined;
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
  if (is_user_quantity(request.mnemonic)) return add_user_quantity(request);
  switch (request.mnemonic[0]) {
    case 'F': return add_pressure_peak(request) || add_plume(request) || add_field(request);
    case 'G':
      return std::ranges::all_of(select(request, model_.schedule.group_names),
                                 [&](int group) { return add_group(request.mnemonic, group); });
    case 'W': return request.numbers.empty() ? add_wells(request) : add_completions(request);
    case 'S': return add_segments(request);
    case 'L': return add_local(request);
    case 'C': return add_connections(request);
    case 'R': return add_region_flow(request) || add_regions(request);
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
  if (const auto solute = solute_or_carried(model_, mnemonic.substr(1))) {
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
    if (const auto solute = solute_or_carried(model_, request.mnemonic.substr(1))) {
      add(request.mnemonic, names[well], 0, solute->measure,
          [well, value = solute->value](const Readings& now) { return value(now.wells[well]); });
      continue;
    }
    if (const Value around = model_.schedule.last_state->wells[well]
                                 ? block_pressure(model_, well, request.mnemonic)
                                 : Value()) {
      add(request.mnemonic, names[well], 0, Measure::pressure, around);
      continue;
    }
    if (request.mnemonic == "WBHT" && model_.thermal) {
      add(request.mnemonic, names[well], 0, Measure::temperature,
          [well, zero = model_.reporting.units.kelvin(0)](const Readings& now) {
            return now.wells[well].bottom_temperature > 0 ? now.wells[well].bottom_temperature : zero;
          });
      continue;
    }
    // WPI is the index of the well's own phase.
    const char phase = "WOG"[last_state_of(well).phase];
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

bool Summary::add_user_quantity(const SummaryRequest& request) {
  const std::string& mnemonic = request.mnemonic;
  const Schedule& schedule = model_.schedule;
  if (!schedule.quantity_units.contains(mnemonic)) return false;
  const auto add_owner = [&](const std::string& name, int owner) {
    add({.label = name.empty() ? mnemonic : mnemonic + ":" + name,
         .mnemonic = mnemonic,
         .name = name,
         .unit = {schedule.quantity_units.at(mnemonic).substr(0, 8)}},
        [mnemonic, owner, undefined = schedule.quantity_rules.undefined](const Readings& now) {
          const auto values = now.quantities.find(mnemonic);
          return values == now.quantities.end() || std::isnan(values->second[owner]) ? undefined
                                                                                     : values->second[owner];
        });
  };
  if (mnemonic[0] == 'F') {
    add_owner("", 0);
    return true;
  }
  const std::vector<std::string>& names = mnemonic[0] == 'W' ? schedule.well_names : schedule.group_names;
  for (const int owner : select(request, names)) add_owner(names[owner], owner);
  return true;
}

}  // namespace fluvia::reservoir
