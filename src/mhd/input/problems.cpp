#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "expr/evaluator.hpp"
#include "mhd/input/sections.hpp"

namespace fluvia::mhd {
namespace {

using std::numbers::pi;

/// The Eulerian velocity of a four-velocity, as the initial state.
void set_four_velocity(Expr time, const std::array<Expr, 3>& space, Case& model) {
  const std::vector<Expr>& terms = model.spacetime.terms;
  for (int axis = 0; axis < 3; ++axis)
    model.initial.velocity[axis].value = (space[axis] / time + terms[1 + axis]) / terms[0];
}

/// The circularly polarised wave of Del Zanna et al. (2007), which is exact at any amplitude.
void alfven(const TomlValue& section, Case& model) {
  section.allow_only({"name", "rho", "p", "field", "amplitude", "waves"});
  const double rho = section["rho"].positive(1);
  const double p = section["p"].positive(1);
  const double field = section["field"].positive(1);
  const double amplitude = section["amplitude"].number(1);
  std::vector<double> waves = section["waves"] ? section["waves"].numbers() : std::vector<double>(3, 1);
  if (waves.size() > 3) section["waves"].fail("must be a count of wavelengths for each axis");
  waves.resize(3);
  std::array<double, 3> k{};
  Expr phase = model.graph->constant(0);
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model.axes[axis];
    k[axis] = along.active() ? 2 * pi * waves[axis] / (along.high - along.low) : 0;
    phase = phase + k[axis] * (model.position[axis] - along.low);
  }
  const double wavenumber = std::hypot(k[0], k[1], k[2]);
  if (wavenumber == 0) section["waves"].fail("leaves no wave along an axis of several cells");
  double speed = field / std::sqrt(rho);
  if (model.relativistic) {
    const double w = rho + model.gamma / (model.gamma - 1) * p + square(field) * (1 + square(amplitude));
    speed = field * std::sqrt(2 / (w + std::sqrt(w * w - square(2 * amplitude * field * field))));
  }
  const double azimuth = std::atan2(k[1], k[0]);
  const double rise = k[2] / wavenumber;
  const std::array first = {-std::sin(azimuth), std::cos(azimuth), 0.0};
  const std::array second = {-std::cos(azimuth) * rise, -std::sin(azimuth) * rise,
                             std::hypot(k[0], k[1]) / wavenumber};
  InitialState& initial = model.initial;
  initial.density.value = model.graph->constant(rho);
  initial.pressure.value = model.graph->constant(p);
  for (int axis = 0; axis < 3; ++axis) {
    const Expr wave = amplitude * (first[axis] * cos(phase) + second[axis] * sin(phase));
    initial.velocity[axis].value = -speed * wave;
    initial.field[axis].value = model.graph->constant(field * k[axis] / wavenumber);
    // The wave is its own curl, but for a factor. As a potential it has no divergence on any grid.
    initial.potential[axis].value = -field / wavenumber * wave;
  }
  model.end = 2 * pi / (wavenumber * speed);
}

/// After Komissarov, MNRAS 303 (1999) 343: a hot ball at the centre of the grid, with an exponential skin.
void blast(const TomlValue& section, Case& model) {
  section.allow_only(
      {"name", "radius", "skin", "rho_inside", "rho_outside", "p_inside", "p_outside", "field"});
  Expr r2 = model.graph->constant(0);
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model.axes[axis];
    if (along.active()) r2 = r2 + pow(model.position[axis] - (along.low + along.high) / 2, 2);
  }
  const Expr s = expr::min(
      expr::max((sqrt(r2) - section["radius"].positive(0.8)) / section["skin"].positive(0.2), 0), 1);
  const auto graded = [&](double inside, double beyond) { return inside * pow(beyond / inside, s); };
  model.initial.density.value =
      graded(section["rho_inside"].positive(1e-2), section["rho_outside"].positive(1e-4));
  model.initial.pressure.value = graded(section["p_inside"].positive(1), section["p_outside"].positive(5e-4));
  model.initial.field[0].value = model.graph->constant(section["field"].number(0.1));
}

/// The vortex of Orszag and Tang (1979), at Mach 1 for gamma = 5/3 whatever its speed.
void orszag_tang(const TomlValue& section, Case& model) {
  section.allow_only({"name", "speed"});
  if (!model.axes[0].active() || !model.axes[1].active()) section["name"].fail("needs cells along x and y");
  const auto wavenumber = [&](int axis) { return 2 * pi / (model.axes[axis].high - model.axes[axis].low); };
  const Expr x = wavenumber(0) * (model.position[0] - model.axes[0].low);
  const Expr y = wavenumber(1) * (model.position[1] - model.axes[1].low);
  const double speed = section["speed"].positive(model.relativistic ? 0.5 : 1);
  const double field = speed / std::sqrt(4 * pi);
  InitialState& initial = model.initial;
  initial.density.value = model.graph->constant(25 / (36 * pi));
  initial.pressure.value = model.graph->constant(5 / (12 * pi) * speed * speed);
  initial.velocity[0].value = -speed * sin(y);
  initial.velocity[1].value = speed * sin(x);
  initial.potential[2].value = field * (cos(y) / wavenumber(1) + cos(2 * x) / (2 * wavenumber(0)));
}

/// Spherical accretion (Michel 1972), with unit density at the sonic radius.
void michel(const TomlValue& section, Case& model) {
  section.allow_only({"name", "sonic_radius", "field"});
  if (model.spacetime.spin != 0.0) section["name"].fail("needs metric = \"schwarzschild\"");
  const double sonic = section["sonic_radius"].positive(8);
  const double n = 1 / (model.gamma - 1);
  if (2 * sonic <= n + 3)
    section["sonic_radius"].fail(fmt::format("must exceed {:.4g} for this gamma", (n + 3) / 2));
  const double sonic_temperature = n / (n + 1) / (2 * sonic - n - 3);
  const double bernoulli = square(1 + (n + 1) * sonic_temperature) * (1 - 1.5 / sonic);
  const Expr r = exp(model.position[0]);
  const auto infall = [&](Expr log_rho) {
    return std::sqrt(0.5 / sonic) * sonic * sonic / (r * r * exp(log_rho));
  };
  const auto temperature = [&](Expr log_rho) { return sonic_temperature * exp(log_rho / n); };
  // Bisection, written out as a formula. The flow is supersonic inside the sonic radius and subsonic outside.
  Expr log_rho = model.graph->constant(0);
  for (int halving = 0; halving < 56; ++halving) {
    const Expr u2 = pow(infall(log_rho), 2);
    const Expr enthalpy = 1 + (n + 1) * temperature(log_rho);
    const Expr energy2 = 1 - 2 / r + u2;
    const Expr subsonic = u2 * enthalpy < model.gamma * temperature(log_rho) * energy2;
    const Expr lacking = enthalpy * enthalpy * energy2 < bernoulli;
    const Expr too_dense = (subsonic && !lacking) || (r < sonic && (subsonic || lacking));
    const Expr step = model.graph->constant(std::ldexp(16, -halving));
    log_rho = log_rho + where(too_dense, -step, step);
  }
  const Expr u = infall(log_rho);
  const Expr zero = model.graph->constant(0);
  model.initial.density.value = exp(log_rho);
  model.initial.pressure.value = exp(log_rho) * temperature(log_rho);
  set_four_velocity((1 + (1 + 2 / r) * u * u) / (sqrt(1 - 2 / r + u * u) + 2 * u / r), {-u / r, zero, zero},
                    model);
  model.initial.field[0].value = section["field"].number(0) / (r * r * r * sqrt(1 + 2 / r));
}

/// The torus of Fishbone and Moncrief, ApJ 207 (1976) 962, with unit density at its centre. The atmosphere
/// and the loops of field follow Gammie et al., ApJ 589 (2003) 444.
void torus(const TomlValue& section, Case& model) {
  section.allow_only({"name", "inner_radius", "centre_radius", "beta", "perturbation"});
  if (!model.spacetime.spin) section["name"].fail("needs metric = \"kerr\" or \"schwarzschild\"");
  const double a = *model.spacetime.spin;
  const double inner = section["inner_radius"].positive(6);
  const double centre = section["centre_radius"].positive(12);
  const double root = std::sqrt(centre);
  const double l = (centre * root + a) * (centre * centre - 2 * a * root + a * a) /
                   (centre * root * (centre * root - 3 * root + 2 * a));
  const Expr r = exp(model.position[0]);
  const Expr sin2 = pow(sin(model.position[1]), 2);
  const Expr sigma = r * r + a * a * (1 - sin2);
  const Expr delta = r * r - 2 * r + a * a;
  const Expr area = pow(r * r + a * a, 2) - a * a * delta * sin2;
  const Expr s = sqrt(1 + 4 * l * l * sigma * sigma * delta / (area * area * sin2));
  const Expr potential = 0.5 * (log((1 + s) * area / (sigma * delta)) - s) - 2 * a * l * r / area;
  expr::Evaluator evaluate({potential}, model.position);
  const auto on_equator = [&](double radius) {
    return evaluate(std::array{std::log(radius), pi / 2, 0.0})[0];
  };
  const double edge = on_equator(inner);
  const double peak = std::expm1(on_equator(centre) - edge);
  if (!(inner < centre && peak > 0 && on_equator(inner * 1.0001) > edge)) {
    section.fail("has no torus: inner_radius must lie between the cusp of the potential and centre_radius");
  }
  const Expr heat = where(inner <= r, expr::max(exp(potential - edge) - 1, 0), model.graph->constant(0));
  const Expr rho = pow(heat / peak, 1 / (model.gamma - 1));
  model.limits.density = 1e-5 * pow(r, -1.5);
  model.limits.pressure = 1e-7 * (model.gamma - 1) * pow(r, -2.5);
  model.limits.lorentz = 50;
  model.limits.magnetisation = 100;

  const Expr inside = *model.limits.density < rho;
  const Expr hash =
      43758.5453 * sin(129.898 * model.position[0] + 782.33 * model.position[1] + 377.19 * model.position[2]);
  const Expr noise = 1 + section["perturbation"].non_negative(0) * (2 * (hash - floor(hash)) - 1);
  InitialState& initial = model.initial;
  initial.density.value = expr::max(rho, *model.limits.density);
  initial.pressure.value = expr::max((1 - 1 / model.gamma) * rho * heat * noise, *model.limits.pressure);
  const Expr zero = model.graph->constant(0);
  const Expr time = sqrt((s + 1) / 2 * area / (sigma * delta));
  set_four_velocity(time, {zero, zero, 2 * a * r / area * time + sqrt((s - 1) / 2 * sigma / (area * sin2))},
                    model);
  for (Formula& velocity : initial.velocity) velocity.value = where(inside, velocity.value, zero);
  if (section["beta"]) {
    initial.beta = section["beta"].positive();
    initial.potential[2].value = expr::max(rho - 0.2, 0);
  }
}

struct Problem {
  const char* name;
  void (*set_up)(const TomlValue&, Case&);
  bool flat;
  bool ideal;  ///< Whether it needs one gamma.
};

constexpr Problem problems[] = {{"alfven", alfven, true, true},
                                {"blast", blast, true, false},
                                {"orszag_tang", orszag_tang, true, false},
                                {"michel", michel, false, true},
                                {"torus", torus, false, true}};

}  // namespace

void read_problem(const TomlValue& section, Case& model) {
  std::vector<std::string> names;
  for (const Problem& problem : problems) names.emplace_back(problem.name);
  const Problem& problem = problems[std::ranges::find(names, section["name"].choice(names)) - names.begin()];
  if (problem.flat && model.spacetime.curved()) section["name"].fail("needs metric = \"minkowski\"");
  if (problem.ideal && model.taub) section["name"].fail("needs eos = \"ideal\"");
  const Formula zero{model.graph->constant(0), section.location()};
  model.initial = {zero, zero, {zero, zero, zero}, {zero, zero, zero}, {zero, zero, zero}};
  problem.set_up(section, model);
}

}  // namespace fluvia::mhd
