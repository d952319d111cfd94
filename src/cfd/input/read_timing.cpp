#include <algorithm>
#include <climits>

#include "cfd/input/reader.hpp"

namespace fluvia::cfd {
namespace {

/// `key`, or else `key-VARIABLE` for every variable.
ByVariable read_tolerances(Section& section, const std::string& key, const Case& model,
                           std::optional<double> fallback) {
  const std::vector<std::string> names = model.conserved_names();
  const std::string prefix = key + "-";
  const bool separate =
      std::ranges::any_of(names, [&](const auto& name) { return section.has(prefix + name); });
  ByVariable tolerances{};
  for (std::size_t v = 0; v < names.size(); ++v)
    tolerances[v] = separate ? section.positive(prefix + names[v]) : section.positive(key, fallback);
  return tolerances;
}

double read_fraction(Section& section, const std::string& key, double fallback) {
  const double value = section.positive(key, fallback);
  if (value >= 1) section.fail(key, "must be below 1");
  return value;
}

StepControl read_step_control(Section& section, const Case& model) {
  const Timing& timing = model.timing;
  if (timing.scheme != Scheme::rk34 && timing.scheme != Scheme::rk45 && timing.scheme != Scheme::kvaerno43)
    section.fail("controller", "= pi needs the scheme rk34, rk45 or kvaerno43, which estimate their error");
  const StepControl control{.absolute_tolerance = read_tolerances(section, "atol", model, 1e-6),
                            .relative_tolerance = section.positive("rtol", 1e-6),
                            .uniform_norm = section.choice("errest-norm", {"l2", "uniform"}, 0) == 1,
                            .alpha = section.number("pi-alpha", timing.implicit() ? 0.7 : 0.58),
                            .beta = section.number("pi-beta", timing.implicit() ? 0.4 : 0.42),
                            .safety = section.positive("safety-fact", 0.8),
                            .least_factor = read_fraction(section, "min-fact", 0.3),
                            .most_factor = section.positive("max-fact", 2.5)};
  if (control.most_factor < 1) section.fail("max-fact", "must be at least 1");
  return control;
}

void read_explicit(Section& section, Timing& timing) {
  timing.scheme =
      static_cast<Scheme>(section.choice("scheme", {"euler", "tvd-rk3", "rk4", "rk34", "rk45"}, 4));
  timing.controller = static_cast<Controller>(section.choice("controller", {"none", "pi", "cfl"}, 0));
  if (timing.controller == Controller::none && !timing.step) timing.controller = Controller::cfl;
  if (timing.controller == Controller::pi) return;
  const bool follows_flow = timing.controller == Controller::cfl;
  timing.retries = section.integer("retries", 0, 100, follows_flow ? 8 : 0);
  if (!follows_flow) return;
  if (section.has("cfl")) timing.cfl = section.positive("cfl");
  timing.cfl_every = section.integer("cfl-nsteps", 1, INT_MAX, 1);
}

void read_krylov(Section& section, NewtonOptions& newton) {
  section.choice("krylov-solver", {"gmres"}, 0);
  newton.preconditioned = section.choice("krylov-precond", {"none", "block-jacobi"}, 1) == 1;
  newton.krylov_iterations = section.integer("krylov-max-iter", 1, INT_MAX, newton.krylov_iterations);
  newton.krylov_reduction = read_fraction(section, "krylov-rtol", newton.krylov_reduction);
}

void read_implicit(Section& section, Case& model) {
  Timing& timing = model.timing;
  constexpr std::array schemes = {Scheme::euler, Scheme::trapezium, Scheme::trbdf2, Scheme::kvaerno43};
  constexpr std::array controllers = {Controller::none, Controller::pi, Controller::throughput};
  timing.scheme = schemes[section.choice("scheme", {"euler", "trapezium", "trbdf2", "kvaerno43"}, 3)];
  timing.controller = controllers[section.choice("controller", {"none", "pi", "throughput"}, 0)];
  if (timing.controller == Controller::none && !timing.step) {
    if (timing.scheme != Scheme::kvaerno43)
      section.fail("dt", "is missing; of the implicit schemes, only kvaerno43 can find its own step");
    timing.controller = Controller::pi;
  }
  if (timing.controller == Controller::throughput) {
    timing.search.window = section.integer("dt-update-interval", 1, INT_MAX, timing.search.window);
    timing.search.growth = section.positive("growth-fact", timing.search.growth);
    if (timing.search.growth <= 1) section.fail("growth-fact", "must be above 1");
  }
  NewtonOptions& newton = timing.newton;
  newton.iterations = section.integer("newton-max-iter", 1, INT_MAX, newton.iterations);
  newton.reduction = read_fraction(section, "newton-rtol", newton.reduction);
  newton.absolute_tolerance = read_tolerances(section, "newton-atol", model, newton.absolute_tolerance[0]);
}

void read_steady(Section& section, Case& model) {
  const auto is_insulated = [](const Boundary& boundary) {
    return boundary.kind == BoundaryKind::slip_wall || boundary.kind == BoundaryKind::adiabatic_wall;
  };
  if (std::ranges::all_of(model.boundaries, is_insulated)) {
    section.fail("formulation",
                 "= steady does not conserve energy, and no boundary here sets a temperature; give "
                 "formulation = implicit with steady-tol");
  }
  model.timing.step = 1;
  model.timing.steady_tolerance = 1e-8;
}

}  // namespace

void read_timing(Section& section, Case& model) {
  constexpr std::array formulations = {Formulation::explicit_, Formulation::explicit_, Formulation::implicit,
                                       Formulation::steady};
  constexpr double usual_iterations = 1000;
  Timing& timing = model.timing;
  timing.formulation =
      formulations[section.choice("formulation", {"explicit", "std", "implicit", "steady"}, 0)];
  const bool steady = timing.formulation == Formulation::steady;
  timing.end = steady ? section.number("tend", timing.start + usual_iterations) : section.number("tend");
  if (timing.end <= timing.start) section.fail("tend", "must be after tstart");
  if (timing.implicit() && model.filter)
    section.fail("formulation", "must be explicit with the entropy filter; artificial-viscosity suits all");
  if (timing.implicit()) read_krylov(section, timing.newton);
  if (steady) {
    read_steady(section, model);
  } else {
    if (section.has("dt")) timing.step = section.positive("dt");
    timing.shortest_step = section.positive("dt-min", 1e-12);
    if (timing.implicit()) {
      read_implicit(section, model);
    } else {
      read_explicit(section, timing);
    }
  }
  if (timing.controller == Controller::pi) timing.control = read_step_control(section, model);
  timing.longest_step = timing.controller == Controller::none ? INFINITY : section.positive("dt-max", 100);
  if (section.has("steady-tol")) timing.steady_tolerance = read_fraction(section, "steady-tol", 0);
}

}  // namespace fluvia::cfd
