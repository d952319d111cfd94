#include "reservoir/adjoint/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "fluvia/error.hpp"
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

void compare_wells(const Case& before, const Case& after, const Visit& visit) {
  const WellLayout layout(before);
  Timeline old_field(before);
  Timeline new_field(after);
  for (int step = 0; step < before.schedule.step_count(); ++step) {
    old_field.advance();
    new_field.advance();
    for (int w = 0; w < layout.well_count(); ++w) {
      const Well* old = old_field.state()->wells[w].get();
      const Well* now = new_field.state()->wells[w].get();
      for (int c = 0; old != nullptr && c < control_count; ++c) {
        if (now->limits[c] == old->limits[c]) continue;
        visit({{Input::limit, 0},
               (step * layout.well_count() + w) * control_count + c,
               {{-1, -1}, w, step},
               now->limits[c].value() - old->limits[c].value()});
      }
      for (std::size_t k = 0; old != nullptr && k < old->connections.size(); ++k) {
        const Connection& connection = old->connections[k];
        if (now->connections[k].factor == connection.factor) continue;
        visit({{Input::factor, 0},
               step * layout.slot_count() + layout.slot_of(w, connection),
               {{connection.cell, -1}, w, step},
               now->connections[k].factor - connection.factor});
      }
    }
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

void compare_inputs(const Case& before, const Case& after, const Visit& visit) {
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
  compare_wells(before, after, visit);
  if (!start_alike(before, after)) compare_starts(before, after, visit);
}

void require_adjoint_covers(const Case& model) {
  const Features features = features_of(model);
  if (!model.analytic_aquifers.empty()) refuse("the analytic aquifers of AQUCT and AQUFETP");
  if (features.dispersion) refuse("the dispersion of DISPERC");
  if (features.multipoint) refuse("consistent fluxes");
  if (model.thermal && !model.thermal->surroundings.empty())
    refuse("the loss of heat to the rock of ROCKCON");
  if (features.rock_remembers()) refuse("irreversible compaction, or that of ROCK2D");
  if (features.regional_limits) refuse("DRSDTR, DRVDTR and DRSDTCON");
  if (features.flow_sides > 0) refuse("relative permeabilities that differ by direction");
  if (features.gravity_drainage) refuse("the gravity drainage of GRAVDR");
  if (!model.grid.local_grids.empty()) refuse("the local grids of CARFIN");
  if (model.schedule.begin > 0) refuse("a deck with RESTART");
  for_each_command(*model.schedule.commands, [](const DatedCommand& dated) {
    if (std::holds_alternative<SetProductivity>(dated.command)) refuse("the well indices of WELPI");
  });
  for (const Module& module : model.modules) {
    if (!module.beyond_adjoint.empty()) refuse(module.beyond_adjoint);
  }
  for_each_report_step(model, [](int, const FieldState& field) {
    if (!field.actions.empty()) refuse("the actions of ACTIONX");
    if (!field.network.empty()) refuse("networks");
    if (field.lift_optimisation.increment > 0) refuse("the lift gas of LIFTOPT");
    if (!field.face_scalings.empty()) refuse("multipliers in SCHEDULE");
    if (has_group_targets(field)) refuse("the group targets of GCONPROD, GCONINJE and GCONSALE");
    for (const auto& group : field.groups) {
      if (group && group->gas_use.consumed_share > 0) refuse("GCONSUMP with a share of the production");
    }
    for (const auto& well : field.wells) {
      if (well && !well->bound.empty()) refuse("targets that UDQ gives");
      if (well && well->heat_loss) refuse("the loss of heat of WHEATLOS");
      if (well && !well->recycled_groups.empty()) refuse("the reinjection of produced concentrations");
      if (well && well->test) refuse("the well tests of WTEST");
      if (well && !well->index_multiplier.x.empty()) refuse("the well indices of WPITAB");
    }
  });
}

void require_free_initial_state(const Case& model) {
  const std::string parameters = "parameters of the saturation functions or the initial state together with ";
  if (has_boundary(model, is_open)) refuse(parameters + "the FREE and DIRICHLET faces of BCPROP");
  if (!std::ranges::all_of(model.initial.thresholds,
                           [](const ThresholdPressure& t) { return t.pressure.has_value(); }))
    refuse(parameters + "defaulted pressures in THPRES");
}

}  // namespace fluvia::reservoir
