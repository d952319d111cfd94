#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/deck/items.hpp"

// A keyword's items, as a table of the manual.

namespace fluvia::testing {

struct NamedDimension {
  reservoir::Dimension dimension;
  std::string units;  ///< In METRIC and in FIELD.
};

inline std::vector<NamedDimension> named_dimensions() {
  namespace as = reservoir::as;
  using Unit = const units::System&;
  return {
      {as::number, ""},
      {as::length, "m; ft"},
      {as::area, "m²; ft²"},
      {as::volume, "m³; ft³"},
      {as::time, "days"},
      {as::pressure, "bar; psi"},
      {as::density, "kg/m³; lb/ft³"},
      {as::viscosity, "cP"},
      {as::temperature, "°C; °F"},
      {as::liquid_rate, "sm³/day; stb/day"},
      {as::gas_rate, "sm³/day; Mscf/day"},
      {as::reservoir_rate, "rm³/day; rb/day"},
      {as::gas_oil_ratio, "sm³/sm³; Mscf/stb"},
      {as::oil_gas_ratio, "sm³/sm³; stb/Mscf"},
      {as::transmissibility, "cP rm³/(day bar); cP rb/(day psi)"},
      {as::flow_capacity, "mD m; mD ft"},
      {as::concentration, "kg/sm³; lb/stb"},
      {as::rock_density, "kg/rm³; lb/rb"},
      {[](double x, Unit u) { return x * u.mass() / u.time; }, "kg/day; lb/day"},
      {[](double x, Unit u) { return x * u.mass() / (u.time * u.area()); }, "kg/(m² day); lb/(ft² day)"},
      {[](double x, Unit u) { return x * u.energy() / u.time; }, "kJ/day; Btu/day"},
      {as::conductivity, "kJ/(m day K); Btu/(ft day °F)"},
      {[](double x, Unit u) { return x * u.energy() / (u.area() * u.time * u.degree()); },
       "kJ/(m² day K); Btu/(ft² day °F)"},
      {as::heat_by_volume, "kJ/(m³ K); Btu/(ft³ °F)"},
      {as::heat_by_mass, "kJ/(kg K); Btu/(lb °F)"},
      {as::permeability, "mD"},
      {as::compressibility, "1/bar; 1/psi"},
      {as::liquid_volume, "sm³; stb"},
      {as::gas_volume_factor, "rm³/sm³; rb/Mscf"},
      {as::productivity, "sm³/(day bar); stb/(day psi)"},
      {as::speed, "m/day; ft/day"},
      {as::diffusivity, "m²/day; ft²/day"},
      {as::absolute_temperature, "K; °R"},
      {as::per_degree, "1/K; 1/°R"},
      {as::per_square_degree, "1/K²; 1/°R²"},
      {as::surface_tension, "dyne/cm"},
  };
}

/// A dimension that is private to its keyword's file is known by the sizes of its units.
inline std::string units_of_item(const reservoir::Item& item) {
  const std::vector<NamedDimension> known = named_dimensions();
  auto found = std::ranges::find(known, item.dimension, &NamedDimension::dimension);
  if (found != known.end()) return found->units;
  found = std::ranges::find_if(known, [&](const NamedDimension& named) {
    return std::ranges::all_of(std::array{units::metric, units::field}, [&](const units::System& system) {
      return std::abs(named.dimension(1, system) / item.dimension(1, system) - 1) < 1e-12;
    });
  });
  if (found != known.end()) return found->units;
  ADD_FAILURE() << "the dimension of the item " << item.name << " has no name";
  return "";
}

inline std::string default_of_item(const reservoir::Item& item) {
  if (item.is_harmless) return "skipped";
  if (item.only_number) return fmt::format("only {}", *item.only_number);
  if (!item.only_words.empty()) return "only " + join(reservoir::words(item.only_words), " or ");
  if (!item.otherwise.empty()) return std::string(item.otherwise);
  if (std::vector<std::string> options = reservoir::words(item.options); !options.empty())
    return fmt::format("{}; or {}", options.front(), join({options.begin() + 1, options.end()}, ", "));
  if (item.has_metric_fallback)
    return fmt::format("{} in METRIC, and as much in other units", *item.fallback);
  return item.fallback ? fmt::format("{}", *item.fallback) : "";
}

inline std::string name_of_item(const reservoir::Item& item) {
  std::string name(item.name);
  std::ranges::replace(name, '_', ' ');
  return name;
}

inline std::string item_table(std::string_view title, std::span<const reservoir::Item> items) {
  std::string table = fmt::format("\n## {}\n\n| Item | Name | Unit | Default |\n|---|---|---|---|\n", title);
  int position = 0;
  for (const reservoir::Item& item : items) {
    table += fmt::format("| {} | {} | {} | {} |\n", ++position, name_of_item(item), units_of_item(item),
                         default_of_item(item));
  }
  return table;
}

}  // namespace fluvia::testing
