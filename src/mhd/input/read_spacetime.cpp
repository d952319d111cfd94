#include "mhd/input/sections.hpp"

namespace fluvia::mhd {
namespace {

/// Kerr's metric in Kerr-Schild coordinates, with x = ln r.
std::vector<Expr> kerr_schild(const Case& model, double a) {
  const Expr zero = model.graph->constant(0);
  const Expr r = exp(model.position[0]);
  const Expr sin2 = pow(sin(model.position[1]), 2);
  const Expr sigma = r * r + a * a * (1 - sin2);
  const Expr stretch = 1 + 2 * r / sigma;
  return {1 / sqrt(stretch),
          2 / (sigma + 2 * r),
          zero,
          zero,
          r * r * stretch,
          zero,
          -a * r * sin2 * stretch,
          sigma,
          zero,
          sin2 * (sigma + a * a * sin2 * stretch)};
}

}  // namespace

void choose_spacetime(const TomlValue& physics, Case& model) {
  Spacetime& spacetime = model.spacetime;
  spacetime.name = physics["metric"].choice({"minkowski", "schwarzschild", "kerr", "formulas"}, "minkowski");
  spacetime.where = physics["metric"].location();
  if (spacetime.name == "schwarzschild") spacetime.spin = 0;
  if (spacetime.name == "kerr") {
    spacetime.spin = physics["spin"].number();
    if (std::abs(*spacetime.spin) >= 1) physics["spin"].fail("must lie between -1 and 1");
  } else if (physics["spin"]) {
    physics["spin"].fail("needs metric = \"kerr\"");
  }
  if (!spacetime.spin) return;
  if (!model.relativistic)
    physics["metric"].fail("is a black hole, which needs equations = \"relativistic\"");
  spacetime.horizon = std::log(1 + std::sqrt(1 - square(*spacetime.spin)));
}

void read_metric(const TomlValue& section, expr::Scope& scope, Case& model) {
  Spacetime& spacetime = model.spacetime;
  if (section && spacetime.name != "formulas") section.fail("needs metric = \"formulas\" in [physics]");
  if (!section && spacetime.name == "formulas") section.fail("is missing; it holds the metric's formulas");
  if (spacetime.spin) {
    spacetime.terms = kerr_schild(model, *spacetime.spin);
    return;
  }
  const std::vector<std::string> keys = {"lapse", "shift_x", "shift_y", "shift_z", "gxx",    "gxy",
                                         "gxz",   "gyy",     "gyz",     "gzz",     "horizon"};
  constexpr std::array<double, metric_terms> flat = {1, 0, 0, 0, 1, 0, 0, 1, 0, 1};
  section.allow_only(keys);
  for (int term = 0; term < metric_terms; ++term) {
    spacetime.terms.push_back(read_formula(section[keys[term]], scope, flat[term]).value);
    if (!model.relativistic && term < 4 && !spacetime.terms.back().is(flat[term])) {
      section[keys[term]].fail("has no meaning in Newtonian flow, which takes only a spatial metric");
    }
  }
  if (section) spacetime.where = section.location();
  if (section["horizon"]) spacetime.horizon = read_constant(section["horizon"], scope);
}

}  // namespace fluvia::mhd
