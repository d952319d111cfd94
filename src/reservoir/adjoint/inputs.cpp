#include "reservoir/adjoint/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "fluvia/error.hpp"
#include "reservoir/adjoint/periods.hpp"
#include "reservoir/discretise/case_features.hpp"
#include "reservoir/discretise/fluid_tables.hpp"
#include "reservoir/field/group_allocation.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/field/well_layout.hpp"
#include "reservoir/kernels/fluxes.hpp"

namespace fluvia::reservoir {

namespace {

using Visit = std::function<void(const InputChange&)>;

[[noreturn]] void refuse(const std::string& what) { throw InputError("the adjoint does not cover " + what); }

template <class Test>
bool has_boundary(const Case& model, Test test) {
  return std::ranges::any_of(model.capacity.boundary_kinds, test);
}

bool is_open(BoundaryCondition::Kind kind) {
  return kind == BoundaryCondition::free || kind == BoundaryCondition::dirichlet;
}

void compare_planes(Input input, const std::vector<double>& before, const std::vector<double>& after,
                    int cells, const Visit& visit) {
  for (int k = 0; k < std::ssize(before); ++k) {
    if (after[k] != before[k])
      visit({{input, k / cells}, k % cells, {{k % cells, -1}}, after[k] - before[k]});
  }
}

void compare_faces(const Case& before, const Case& after, const Visit& visit) {
  const Features features = features_of(before);
  for (int k = 0; k < std::ssize(before.grid.faces); ++k) {
    const Face& face = before.grid.faces[k];
    const auto compare = [&](FaceNumber number, double old, double now) {
      if (now != old) visit({{Input::face, number}, k, {{face.first, face.second}}, now - old});
    };
    compare(face_transmissibility, face.transmissibility, after.grid.faces[k].transmissibility);
    if (before.grid.face_geometry.empty()) continue;
    const FaceGeometry& old = before.grid.face_geometry[k];
    const FaceGeometry& now = after.grid.face_geometry[k];
    if (features.thermal) compare(face_heat_conductance, old.heat_conductance, now.heat_conductance);
    if (features.diffusion) compare(face_diffusive_length, old.diffusive_length, now.diffusive_length);
  }
  const bool open = has_boundary(before, is_open);
  const bool conducts =
      features.thermal &&
      (open || has_boundary(before, [](auto kind) { return kind == BoundaryCondition::thermal; }));
  for (std::size_t k = 0; k < before.grid.boundary_faces.size(); ++k) {
    const BoundaryFace& old = before.grid.boundary_faces[k];
    const BoundaryFace& now = after.grid.boundary_faces[k];
    if ((open && now.transmissibility != old.transmissibility) ||
        (conducts && now.heat_conductance != old.heat_conductance))
      refuse("a parameter that changes the conductance of a face of BCPROP");
  }
}

/// Whether two numbers differ by more than the round-off of the reader.
bool differ(double a, double b) { return std::abs(a - b) > 1e-12 * std::abs(a); }

void compare_well(const Well& old, const Well& now, int period, const Site& site, const WellLayout& layout,
                  const Visit& visit) {
  for (int c = 0; c < control_count; ++c) {
    if (now.limits[c] == old.limits[c]) continue;
    visit({{Input::limit, 0},
           (period * layout.well_count() + site.well) * control_count + c,
           site,
           now.limits[c].value() - old.limits[c].value()});
  }
  for (std::size_t k = 0; k < old.connections.size(); ++k) {
    const Connection& connection = old.connections[k];
    if (now.connections[k].factor == connection.factor) continue;
    visit({{Input::factor, 0},
           period * layout.slot_count() + layout.slot_of(site.well, connection),
           {{connection.cell, -1}, site.well, site.report_step},
           now.connections[k].factor - connection.factor});
  }
}

void compare_wells(const Case& before, const Case& after, std::span<const OwnCommands> own_commands,
                   const Visit& visit) {
  const WellLayout layout(before);
  const std::vector<Period> old = periods_of(before, own_commands);
  const std::vector<Period> now = periods_of(after, own_commands);
  const bool shears = features_of(before).numbers_in(module_flow) > 0;
  const auto shear_alike = [](const Connection& a, const Connection& b) {
    return !differ(a.shear_area, b.shear_area);
  };
  for (int period = 0; period < std::ssize(old); ++period) {
    for (int w = 0; w < layout.well_count(); ++w) {
      if (!old[period].field->wells[w]) continue;
      const Well& was = *old[period].field->wells[w];
      const Well& is = *now[period].field->wells[w];
      compare_well(was, is, period, {.well = w, .report_step = old[period].report_step}, layout, visit);
      if (shears && !std::ranges::equal(was.connections, is.connections, shear_alike))
        refuse("a parameter that changes the anisotropy at a well, together with PLYSHLOG");
    }
  }
}

void compare_aquifers(const Case& before, const Case& after, const Visit& visit) {
  for (int a = 0; a < std::ssize(before.analytic_aquifers); ++a) {
    const auto numbers = [a](const Case& model) {
      const AnalyticAquifer& aquifer = model.analytic_aquifers[a];
      return std::array{aquifer.capacity, aquifer.time_constant_per_viscosity, aquifer.productivity,
                        aquifer.initial_pressure.value_or(0)};
    };
    for (int number = 0; number < aquifer_number_count; ++number) {
      const double change = numbers(after)[number] - numbers(before)[number];
      if (change != 0) visit({{Input::aquifer, number}, a, {}, change});
    }
  }
}

/// Refuses a change in what some processes take from the grid beside its volumes and conductances.
void require_same_processes(const Case& before, const Case& after) {
  const Features features = features_of(before);
  if (!std::ranges::equal(before.grid.flux_terms, after.grid.flux_terms, std::not_fn(differ),
                          &FluxTerm::weight, &FluxTerm::weight))
    refuse("a parameter that changes the weights of consistent fluxes");
  const auto changes_rock = [&](const char* name) {
    return before.reporting.rock.at(name) != after.reporting.rock.at(name);
  };
  if (features.convection && (changes_rock("PERMZ") || changes_rock("PORO")))
    refuse("PERMZ or PORO as a parameter, together with DRSDTCON");
  if (features.numbers_in(module_flow) > 0 && before.grid.pore_volume != after.grid.pore_volume)
    refuse("a parameter that changes pore volumes, together with PLYSHLOG");
  for (std::size_t slot = 0; slot < before.modules.size(); ++slot) {
    if (before.modules[slot].of_cells != after.modules[slot].of_cells)
      refuse("a parameter that changes the rock's constants for " + before.modules[slot].name);
  }
}

/// Whether two cases give the search for the initial state the same numbers. It takes time.
bool start_alike(const Case& a, const Case& b) {
  const auto same = [](const std::vector<double>& x, const std::vector<double>& y) {
    return std::ranges::equal(x, y,
                              [](double p, double q) { return p == q || (std::isnan(p) && std::isnan(q)); });
  };
  for (const auto array :
       {&InitialState::imposed_water, &InitialState::pressure, &InitialState::water_saturation,
        &InitialState::gas_saturation, &InitialState::dissolved_gas, &InitialState::vaporised_oil}) {
    if (!same(a.initial.*array, b.initial.*array)) return false;
  }
  const auto contacts = [](const Equilibrium& region) {
    return std::pair(region.water_contact, region.gas_contact);
  };
  if (!std::ranges::equal(a.initial.equilibria, b.initial.equilibria, {}, contacts, contacts)) return false;
  const auto& scaling = a.properties.scaling;
  return !scaling || (std::ranges::equal(scaling->drainage, b.properties.scaling->drainage, same) &&
                      std::ranges::equal(scaling->imbibition, b.properties.scaling->imbibition, same));
}

void compare_starts(const Case& before, const Case& after, const Visit& visit) {
  require_free_initial_state(before);
  const Features features = features_of(before);
  const int cells = before.grid.cell_count();
  const std::array<InitialCells, 2> starts = {initial_cells(before), initial_cells(after)};
  std::array<std::vector<int>, 2> meanings;
  const std::vector<double> old = initial_unknowns(before, features, starts[0], meanings[0]);
  const std::vector<double> now = initial_unknowns(after, features, starts[1], meanings[1]);
  if (meanings[0] != meanings[1]) refuse("a parameter at which a phase appears in the initial state");
  compare_planes(Input::initial_unknown, old, now, cells, visit);
  compare_planes(Input::end_point, starts[0].end_points, starts[1].end_points, cells, visit);
  if (features.limited_ratios)
    compare_planes(Input::initial_ratio, starts[0].ratios(), starts[1].ratios(), cells, visit);
}

}  // namespace

void compare_inputs(const Case& before, const Case& after, std::span<const OwnCommands> own_commands,
                    const Visit& visit) {
  const auto joins_alike = [](const Face& a, const Face& b) {
    return a.first == b.first && a.second == b.second;
  };
  if (before.grid.cartesian_index != after.grid.cartesian_index ||
      !std::ranges::equal(before.grid.faces, after.grid.faces, joins_alike))
    refuse("a parameter at which a cell or a face vanishes, as through MINPV");
  const int cells = before.grid.cell_count();
  compare_planes(Input::pore_volume, before.grid.pore_volume, after.grid.pore_volume, cells, visit);
  if (before.thermal || !before.modules.empty())
    compare_planes(Input::rock_volume, before.grid.rock_volume, after.grid.rock_volume, cells, visit);
  if (before.thermal)
    compare_planes(Input::heat_capacity, before.thermal->rock_heat_capacity,
                   after.thermal->rock_heat_capacity, cells, visit);
  compare_faces(before, after, visit);
  compare_wells(before, after, own_commands, visit);
  compare_aquifers(before, after, visit);
  require_same_processes(before, after);
  if (!start_alike(before, after)) compare_starts(before, after, visit);
}

void require_adjoint_covers(const Case& model) {
  if (features_of(model).dispersion) refuse("the dispersion of DISPERC");
  for (const Module& module : model.modules) {
    if (!module.beyond_adjoint.empty()) refuse(module.beyond_adjoint);
  }
  const auto check = [](int, const FieldState& field) {
    const auto has_formula = [&](const std::string& name) {
      const auto quantity = std::ranges::find(field.quantities, name, &UserQuantity::name);
      return quantity != field.quantities.end() && quantity->formula;
    };
    for (const auto& well : field.wells) {
      if (!well) continue;
      if (well->bound.contains(bound_lift) && has_formula(well->bound.at(bound_lift)))
        refuse("artificial lift that a formula of UDQ gives");
      if (well->heat_loss && !well->producer) refuse("the loss of heat from an injector, of WHEATLOS");
      if (!well->recycled_groups.empty()) refuse("the reinjection of produced concentrations");
    }
  };
  for_each_report_step(model, check);
  check(0, *model.schedule.last_state);
}

void require_free_initial_state(const Case& model) {
  const std::string parameters = "parameters of the saturation functions or the initial state together with ";
  if (model.schedule.begin > 0) refuse(parameters + "RESTART");
  if (features_of(model).water_compaction) refuse(parameters + "ROCK2D");
  if (has_boundary(model, is_open)) refuse(parameters + "the FREE and DIRICHLET faces of BCPROP");
  if (!std::ranges::all_of(model.initial.thresholds,
                           [](const ThresholdPressure& t) { return t.pressure.has_value(); }))
    refuse(parameters + "defaulted pressures in THPRES");
}

}  // namespace fluvia::reservoir
