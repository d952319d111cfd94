#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reference_page.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

struct NamedDimension {
  Dimension dimension;
  std::string units;  ///< In METRIC and in FIELD.
};

std::vector<NamedDimension> named_dimensions() {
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
      {[](double x, Unit u) { return x * u.energy() / (u.length * u.time * u.degree()); },
       "kJ/(m day K); Btu/(ft day °F)"},
      {[](double x, Unit u) { return x * u.energy() / (u.area() * u.time * u.degree()); },
       "kJ/(m² day K); Btu/(ft² day °F)"},
      {[](double x, Unit u) { return x * u.energy() / (u.area() * u.length * u.degree()); },
       "kJ/(m³ K); Btu/(ft³ °F)"},
  };
}

/// A dimension that is private to its keyword's file is known by the sizes of its units.
std::string units_of_item(const Item& item) {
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

std::string default_of_item(const Item& item) {
  if (item.is_harmless) return "skipped";
  if (item.only_number) return fmt::format("only {}", *item.only_number);
  if (!item.only_words.empty()) return "only " + join(words(item.only_words), " or ");
  return item.fallback ? fmt::format("{}", *item.fallback) : "";
}

TEST(ReferencePages, ListTheItemsOfTheSchedule) {
  std::string page = R"(# Keywords of the schedule

Each table lists the items of one record. A unit is that of METRIC decks, and then that of FIELD decks. An item
without a unit is a name, a word, a pure number, or a value whose unit follows another item, as an injector's rate follows its phase.

The last column gives the default where that is a fixed number. For a limit, a table or a size, 0 means that there is none or that it
is [computed](../decks.md#wells). "Skipped" marks an item that cannot change the answer, and "only" one that is supported with that value alone.
[Items](../items.md#the-schedule) has the keywords whose records differ from one another, and the items that are refused.
)";
  CommandKeywords keywords = command_keywords();
  std::ranges::sort(keywords, {}, &CommandKeyword::name);
  const std::string irregular = read_file(project_file("docs/items.md"));
  for (const CommandKeyword& keyword : keywords) {
    if (keyword.items.empty()) {
      EXPECT_NE(irregular.find(fmt::format("| `{}` |", keyword.name)), std::string::npos) << keyword.name;
      continue;
    }
    page += fmt::format("\n## {}\n\n| Item | Name | Unit | Default |\n|---|---|---|---|\n", keyword.name);
    int position = 0;
    for (const Item& item : keyword.items) {
      std::string name(item.name);
      std::ranges::replace(name, '_', ' ');
      page += fmt::format("| {} | {} | {} | {} |\n", ++position, name, units_of_item(item),
                          default_of_item(item));
    }
  }
  expect_reference_page("schedule.md", page);
}

}  // namespace
}  // namespace fluvia::testing
