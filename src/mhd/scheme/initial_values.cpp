#include "mhd/scheme/initial_values.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::mhd {
namespace {

enum Result { speed_squared = 5, lapse, least_minor, density_floor, pressure_floor };

/// The volume element, then the velocity at which the gas moves through the coordinates.
std::vector<Expr> volume_and_drift(const Case& model) {
  const std::vector<Expr>& terms = model.spacetime.terms;
  std::vector<Expr> formulas = {sqrt(abs(model.spacetime.determinant()))};
  for (int axis = 0; axis < 3; ++axis)
    formulas.push_back(terms[0] * model.initial.velocity[axis].value - terms[1 + axis]);
  return formulas;
}

std::vector<Expr> fluid_formulas(const Case& model) {
  const InitialState& initial = model.initial;
  const Expr* g = &model.spacetime.terms[4];
  const Expr one = model.graph->constant(1);
  Expr v2 = model.graph->constant(0);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      v2 = v2 + g[symmetric(i, j)] * initial.velocity[i].value * initial.velocity[j].value;
  }
  return {initial.density.value,
          initial.pressure.value,
          initial.velocity[0].value,
          initial.velocity[1].value,
          initial.velocity[2].value,
          v2,
          model.spacetime.terms[0],
          min(min(g[0], g[0] * g[3] - g[1] * g[1]), model.spacetime.determinant()),
          model.limits.density.value_or(one),
          model.limits.pressure.value_or(one)};
}

std::vector<Expr> variables_of(const Case& model) {
  std::vector<Expr> variables = model.position;
  variables.insert(variables.end(), model.initial.table.variables.begin(),
                   model.initial.table.variables.end());
  return variables;
}

[[noreturn]] void refuse(const Location& where, const std::string& what, double value,
                         const std::array<double, 3>& x, const std::string& rule) {
  throw InputError(where, fmt::format("{} is {:.6g} at x = {:.6g}, y = {:.6g}, z = {:.6g}; {}", what, value,
                                      x[0], x[1], x[2], rule));
}

}  // namespace

InitialValues::InitialValues(const Case& model)
    : model_(model),
      fluid_(fluid_formulas(model), variables_of(model)),
      volume_and_drift_(volume_and_drift(model), variables_of(model)) {
  for (const Formula& scalar : model.initial.scalars)
    scalars_.emplace_back(std::vector{scalar.value}, variables_of(model));
  const Expr volume = volume_and_drift(model)[0];
  for (int axis = 0; axis < 3; ++axis) {
    field_.emplace_back(std::vector{volume * model.initial.field[axis].value}, variables_of(model));
    potential_.emplace_back(std::vector{model.initial.potential[axis].value}, variables_of(model));
  }
}

std::array<double, 3> InitialValues::point(const Index& cell, unsigned lower_along) const {
  std::array<double, 3> x{};
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    x[axis] = along.at(cell[axis] + (along.active() && (lower_along >> axis & 1) != 0 ? 0 : 0.5));
  }
  return x;
}

std::span<const double> InitialValues::inputs(const Index& cell, unsigned lower_along, bool extrapolated) {
  const auto x = point(cell, lower_along);
  inputs_.assign(x.begin(), x.end());
  std::array<double, 3> place{};
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    if (along.active()) place[axis] = cell[axis] - 0.5 * (lower_along >> axis & 1);
    if (!extrapolated) place[axis] = std::clamp(place[axis], 0.0, along.cells - 1.0);
  }
  const CellTable& table = model_.initial.table;
  for (int column = 0; column < std::ssize(table.columns); ++column)
    inputs_.push_back(table.sample(column, model_.axes, place));
  return inputs_;
}

Index InitialValues::nearest_stated(Index cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    if (along.ends[cell[axis] < 0 ? 0 : 1] != Boundary::fixed)
      cell[axis] = std::clamp(cell[axis], 0, along.cells - 1);
  }
  return cell;
}

void InitialValues::fluid(const Index& index, std::span<double> values) {
  const Index cell = nearest_stated(index);
  const auto x = point(cell, 0);
  const std::vector<double>& found = fluid_(inputs(cell, 0, false));
  const auto require_positive = [&](int k, const Location& where, const char* what) {
    if (!(found[k] > 0 && std::isfinite(found[k]))) refuse(where, what, found[k], x, "it must be positive");
  };
  const InitialState& initial = model_.initial;
  require_positive(lapse, model_.spacetime.where, "the lapse");
  require_positive(least_minor, model_.spacetime.where, "a leading minor of the spatial metric");
  require_positive(density_floor, model_.limits.where, "the floor of rho");
  require_positive(pressure_floor, model_.limits.where, "the floor of p");
  require_positive(0, initial.density.where, "rho");
  require_positive(1, initial.pressure.where, "p");
  const double v2 = found[speed_squared];
  if (!(v2 < (model_.relativistic ? 1 : INFINITY))) {
    const auto largest = std::max_element(
        &found[2], &found[5], [](double a, double b) { return std::isnan(b) || std::abs(a) < std::abs(b); });
    refuse(initial.velocity[largest - &found[2]].where, "the speed", std::sqrt(v2), x,
           model_.relativistic ? "v is the three-velocity, and must stay below 1, the speed of light"
                               : "it must be finite");
  }
  const double lorentz = model_.relativistic ? 1 / std::sqrt(1 - v2) : 1;
  for (int k = 0; k < 5; ++k) values[k] = found[k] * (k < 2 ? 1 : lorentz);
}

void InitialValues::scalars(const Index& index, std::span<double> values) {
  const Index cell = nearest_stated(index);
  for (std::size_t k = 0; k < scalars_.size(); ++k) {
    values[k] = scalars_[k](inputs(cell, 0, false))[0];
    if (!std::isfinite(values[k]))
      refuse(model_.initial.scalars[k].where, model_.scalars[k], values[k], point(cell, 0),
             "it must be finite");
  }
}

double InitialValues::staggered(expr::Evaluator& formula, const Location& where, const Index& cell,
                                unsigned lower_along) {
  const double value = formula(inputs(cell, lower_along, true))[0];
  if (std::isfinite(value)) return value;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    const int last = along.cells - 1 + static_cast<int>(lower_along >> axis & 1);
    const bool fixed = along.ends[cell[axis] < 0 ? 0 : 1] == Boundary::fixed;
    const bool used = along.periodic() || fixed || (cell[axis] >= 0 && cell[axis] <= last);
    if (!used) return 0;
  }
  refuse(where, "the field or its potential", value, point(cell, lower_along), "it must be finite");
}

void InitialValues::field(const Index& cell, std::span<double> values) {
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model_.axes[axis];
    const bool on_pole = (cell[axis] == 0 && along.ends[0] == Boundary::axis) ||
                         (cell[axis] == along.cells && along.ends[1] == Boundary::axis);
    values[axis] = on_pole ? 0 : staggered(field_[axis], model_.initial.field[axis].where, cell, 1U << axis);
  }
}

void InitialValues::potential(const Index& cell, std::span<double> values) {
  for (int axis = 0; axis < 3; ++axis) {
    values[axis] = staggered(potential_[axis], model_.initial.potential[axis].where, cell, 7U ^ (1U << axis));
  }
}

bool InitialValues::held(const Index& cell) const {
  const Index stated = nearest_stated(cell);
  for (int axis = 0; axis < 3; ++axis) {
    if (stated[axis] < 0 || stated[axis] >= model_.axes[axis].cells) return true;
  }
  return false;
}

double InitialValues::face_field(const Index& cell, int axis) {
  const auto slope = [&](int component, int along) {
    if (!model_.axes[along].active()) return 0.0;
    Index next = cell;
    ++next[along];
    std::array<double, 3> here{};
    std::array<double, 3> there{};
    potential(cell, here);
    potential(next, there);
    return (there[component] - here[component]) / model_.axes[along].width_at(cell[along] + 0.5);
  };
  std::array<double, 3> given{};
  field(cell, given);
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  return given[axis] + slope(b, a) - slope(a, b);
}

void InitialValues::held_cell(const Index& index, double scale, std::span<double> values) {
  const Index cell = nearest_stated(index);
  fluid(cell, values);
  const double volume = volume_and_drift_(inputs(cell, 0, false))[0];
  for (int axis = 0; axis < 3; ++axis) {
    Index next = cell;
    if (model_.axes[axis].active()) ++next[axis];
    values[field_plane + axis] = scale * (face_field(cell, axis) + face_field(next, axis)) / (2 * volume);
  }
}

void InitialValues::held_faces(const Index& cell, double scale, std::span<double> values) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::span<double> face = values.subspan(axis * std::size_t{face_planes});
    face[normal_field_plane] = scale * face_field(cell, axis);
    const std::vector<double>& found = volume_and_drift_(inputs(cell, 1U << axis, false));
    for (int turn = 0; turn < 2; ++turn) {
      // A velocity may be singular on a pole, where no drift is used.
      const double drift = found[1 + (axis + 1 + turn) % 3];
      face[drift_plane + turn] = std::isfinite(drift) ? drift : 0;
    }
  }
}

void InitialValues::check(const Layout& layout) {
  std::vector<double> values(std::max<std::size_t>(5, scalars_.size()));
  const auto [x, y, z] = layout.first();
  const Box block = layout.cells();
  for (int k = z; k < z + block.extent[2]; ++k) {
    for (int j = y; j < y + block.extent[1]; ++j) {
      for (int i = x; i < x + block.extent[0]; ++i) {
        fluid({i, j, k}, values);
        scalars({i, j, k}, values);
        field({i, j, k}, values);
        potential({i, j, k}, values);
      }
    }
  }
}

}  // namespace fluvia::mhd
