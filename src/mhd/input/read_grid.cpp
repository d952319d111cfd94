#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "expr/derivative.hpp"
#include "mhd/input/sections.hpp"

namespace fluvia::mhd {
namespace {

using std::numbers::pi;

void read_extent(const TomlValue& section, int axis, expr::Scope& scope, Case& model) {
  Axis& along = model.axes[axis];
  const bool polar = model.spacetime.spin.has_value();
  const TomlValue extent = section[(polar ? polar_names : axis_names)[axis]];
  if (!extent && polar && axis > 0) {
    // One cell at the equator stands for the whole sphere if it is as wide as the integral of sin(theta).
    along.low = axis == 1 && !along.active() ? pi / 2 - 1 : 0;
    along.high = axis == 2 ? 2 * pi : pi - along.low;
    return;
  }
  if (!extent && !along.active()) return;
  const std::vector<TomlValue> ends = extent.items();
  if (ends.size() != 2) extent.fail("must be the two ends of that axis, such as [1.0, 2.0]");
  along.low = read_constant(ends[0], scope);
  along.high = read_constant(ends[1], scope);
  if (along.high <= along.low) extent.fail("must go from its lower end to its upper one");
  if (polar && axis == 0) {
    if (along.low <= 0) extent.fail("must be positive");
    along.low = std::log(along.low);
    along.high = std::log(along.high);
  }
  if (polar && axis == 1) {
    // People type pi with a few digits.
    if (std::abs(along.high - pi) < 0.002) along.high = pi;
    if (along.low < 0 || along.high > pi) extent.fail("must lie between 0 and pi; it is in radians");
  }
}

/// What `boundary` says of one end: for that side, for its axis, or for all.
TomlValue entry_for(const TomlValue& boundary, const std::string& name, int end) {
  if (!boundary.is_table()) return boundary;
  const TomlValue side = boundary[name + (end == 0 ? "_min" : "_max")];
  const TomlValue both = boundary[name];
  if (side && both) side.fail(fmt::format("gives that side a second condition, after {}", both.name()));
  if (!both.is_list()) return both ? both : side;
  if (both.items().size() != 2) both.fail("must be one condition, or a list of two");
  return both.items()[end];
}

/// Whether a metric of formulas leaves a side no area, as on a polar axis or at r = 0.
bool lacks_area(const Case& model, int axis, int end) {
  if (model.spacetime.name != "formulas") return false;
  expr::Evaluator determinant({model.spacetime.determinant()}, model.position);
  const Axis& along = model.axes[axis];
  const auto inside = [&](double cells, double share) {
    std::array<double, 3> x{};
    for (int k = 0; k < 3; ++k)
      x[k] = model.axes[k].at(model.axes[k].active() ? share * model.axes[k].cells : 0.5);
    x[axis] = along.at(end == 0 ? cells : along.cells - cells);
    return std::abs(determinant(x)[0]);
  };
  // On the side itself, a formula may be 0 / 0.
  const auto vanishes = [&](double share) { return inside(1e-9, share) < 1e-7 * inside(0.5, share); };
  return vanishes(0.2) && vanishes(0.5) && vanishes(0.9);
}

void read_ends(const TomlValue& boundary, int axis, Case& model) {
  Axis& along = model.axes[axis];
  const bool polar = model.spacetime.spin.has_value();
  const std::string name = (polar ? polar_names : axis_names)[axis];
  const std::vector<std::string> kinds = {"periodic", "outflow", "reflecting", "axis", "fixed", "formulas"};
  for (int end = 0; end < 2 && along.active(); ++end) {
    const TomlValue entry = entry_for(boundary, name, end);
    const bool pole = polar && axis == 1 && (end == 0 ? along.low == 0 : along.high == pi);
    Boundary& kind = along.ends[end];
    if (lacks_area(model, axis, end)) {
      // Nothing can cross such a side, whatever its condition.
      if (entry && entry.choice(kinds) == "periodic")
        entry.fail(fmt::format("cannot be periodic along {}, at whose end the metric vanishes", name));
      kind = Boundary::axis;
      continue;
    }
    // Round a black hole, one word for all sides speaks of those that the coordinates leave open.
    if ((pole || (polar && axis == 2)) && (!entry || !boundary.is_table())) {
      kind = pole ? Boundary::axis : Boundary::periodic;
      continue;
    }
    if (!entry) {
      boundary.fail(fmt::format(
          "has no condition for {}_{}; give periodic, outflow, reflecting, axis, fixed or formulas", name,
          end == 0 ? "min" : "max"));
    }
    kind = static_cast<Boundary>(std::ranges::find(kinds, entry.choice(kinds)) - kinds.begin());
    if (pole && kind != Boundary::axis) entry.fail("lies on the polar axis, so it must be \"axis\"");
    if (kind == Boundary::axis && !pole && (polar || axis != 1 || !model.spacetime.curved())) {
      entry.fail(
          "is no polar axis: that is an end of theta at 0 or pi, or a side at which a metric of formulas "
          "vanishes");
    }
    if (kind == Boundary::periodic && polar && axis < 2) entry.fail("cannot be periodic along " + name);
  }
  if (along.periodic() != (along.ends[1] == Boundary::periodic)) {
    boundary.fail(fmt::format("is periodic at only one end of {}", name));
  }
}

/// A ratio of widths, or any rising formula of s, which runs from 0 to 1 along the axis.
void read_stretch(const TomlValue& value, int axis, Case& model) {
  Axis& along = model.axes[axis];
  if (!along.active()) value.fail("stretches an axis of one cell");
  const Expr even = model.position[axis];
  const Expr s = (even - along.low) / (along.high - along.low);
  expr::Scope scope(*model.graph);
  scope.bind("s", s);
  Expr shape = read_formula(value, scope).value;
  if (const std::optional<double> ratio = shape.value()) {
    if (!(*ratio > 0)) value.fail("must be positive");
    if (*ratio == 1) return;
    shape = exp(std::log(*ratio) * along.cells / (along.cells - 1) * s);
  }
  expr::Evaluator evaluate({shape}, {even});
  const double first = evaluate(std::array{along.low})[0];
  const double last = evaluate(std::array{along.high})[0];
  along.stretch = along.low + (along.high - along.low) / (last - first) * (shape - first);
  along.mapping = std::make_shared<expr::Evaluator>(
      std::vector{*along.stretch, expr::derivative(*along.stretch, even)}, std::vector{even});
  // Ghosts have places too.
  constexpr int beyond = 3;
  for (int half = -2 * beyond; half <= 2 * (along.cells + beyond); ++half) {
    const double width = along.width_at(half / 2.0);
    if (!(width > 0 && std::isfinite(width)))
      value.fail(fmt::format(
          "must rise from three cells before the axis to three after it, but does not at s = {:.4g}",
          half / 2.0 / along.cells));
  }
  if (along.periodic() && std::abs(along.width_at(0) / along.width_at(along.cells) - 1) > 1e-9)
    value.fail("must give both ends of a periodic axis the same width");
}

}  // namespace

void read_grid(const TomlValue& section, expr::Scope& scope, Case& model) {
  const auto& names = model.spacetime.spin ? polar_names : axis_names;
  section.allow_only({"cells", "boundary", "stretch", names[0], names[1], names[2]});
  const std::vector<TomlValue> counts = section["cells"].items();
  if (counts.empty() || counts.size() > 3)
    section["cells"].fail("must be one, two or three counts, such as [64, 64]");
  for (int axis = 0; axis < std::ssize(counts); ++axis) {
    model.axes[axis].cells = static_cast<int>(counts[axis].integer(1, 100'000'000));
  }
  if (1.0 * model.axes[0].cells * model.axes[1].cells * model.axes[2].cells > 1.2e8) {
    section["cells"].fail("are too many for one device, which takes up to 120 million");
  }
  if (model.cells() == 1) section["cells"].fail("must have more than one cell along some axis");

  const TomlValue boundary = section["boundary"];
  std::vector<std::string> sides;
  for (const std::string name : names) sides.insert(sides.end(), {name, name + "_min", name + "_max"});
  if (boundary.is_table()) boundary.allow_only(sides);
  for (int axis = 0; axis < 3; ++axis) read_extent(section, axis, scope, model);
  for (int axis = 0; axis < 3; ++axis) read_ends(boundary, axis, model);
  section["stretch"].allow_only({names[0], names[1], names[2]});
  for (int axis = 0; axis < 3; ++axis) {
    if (const TomlValue stretch = section["stretch"][names[axis]]) read_stretch(stretch, axis, model);
  }
  find_poles(model);
  if (model.spacetime.spin && model.axes[0].at(0.5) > *model.spacetime.horizon) {
    model.notes.push_back(
        fmt::format("the grid starts outside the horizon at r = {:.4g}, so accretion is measured "
                    "in its first cells",
                    std::exp(*model.spacetime.horizon)));
  }
}

}  // namespace fluvia::mhd
