#include "flood/input/instructions.hpp"

#include <fmt/core.h>

#include <cmath>

namespace fluvia::flood {
namespace {

struct HeldValue {
  std::size_t place;  ///< In the journal.
  double value;
};

double checked_value(double value, const char* name, bool may_be_negative = false) {
  if (std::isfinite(value) && (value >= 0 || may_be_negative)) return value;
  throw InputError(
      fmt::format("{} must be a number{}, not {}", name, may_be_negative ? "" : ", 0 or more", value));
}

HeldValue held_value(const SetRain& rain, const Case& model) {
  if (!model.rain.maps.empty() && model.rain.maps[0].rules.measure == FieldRules::rain)
    throw InputError("the case's rain comes from rasters, so it has no one rate to set");
  return {.place = 0, .value = checked_value(rain.mm_per_hour, "mm_per_hour") * (1e-3 / 3600)};
}

HeldValue held_value(const SetInflow& inflow, const Case& model) {
  if (inflow.number < 0 || inflow.number >= std::ssize(model.inflows))
    throw InputError(fmt::format("there is no inflow {}; the case has {}, counted from 0", inflow.number,
                                 model.inflows.size()));
  return {.place = std::size_t{1} + inflow.number, .value = checked_value(inflow.discharge, "discharge")};
}

HeldValue held_value(const SetBoundary& given, const Case& model) {
  if (given.discharge.has_value() + given.depth.has_value() + given.level.has_value() != 1)
    throw InputError("give one of discharge, depth and level");
  BoundaryKind kind = BoundaryKind::discharge;
  if (given.depth) kind = BoundaryKind::depth;
  if (given.level) kind = BoundaryKind::level;
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < model.boundaries.size(); ++k) {
    const Boundary& boundary = model.boundaries[k];
    if (boundary.name == given.side && boundary.kind == kind && !boundary.is_overfall) places.push_back(k);
  }
  if (places.size() != 1) {
    throw InputError(
        fmt::format("the boundary \"{}\" must have one condition of that kind in the case, but has {}; a "
                    "free overfall is none",
                    given.side, places.size()));
  }
  const double value = given.discharge.value_or(given.depth.value_or(given.level.value_or(0)));
  return {.place = 1 + model.inflows.size() + places[0],
          .value = checked_value(value, "the value", !given.depth)};
}

}  // namespace

void Journal::apply(const Instruction& instruction, Case& model) {
  const HeldValue change =
      std::visit([&](const auto& given) { return held_value(given, model); }, instruction);
  held_.resize(1 + model.inflows.size() + model.boundaries.size(), NAN);
  held_[change.place] = change.value;
  replay(model);
}

void Journal::replay(Case& model) const {
  if (held_.empty()) return;
  auto next = held_.begin();
  const auto hold = [&](TimeSeries& series) {
    if (const double value = *next++; !std::isnan(value)) series = value;
  };
  hold(model.rain.rate);
  for (Inflow& inflow : model.inflows) hold(inflow.discharge);
  for (Boundary& boundary : model.boundaries) hold(boundary.value);
}

}  // namespace fluvia::flood
