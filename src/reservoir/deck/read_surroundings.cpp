#include <fmt/core.h>

#include <map>

#include "reservoir/deck/read_aquifers.hpp"

namespace fluvia::reservoir {
namespace {

/// Each has two numbers for every cell.
constexpr int most_rocks = 10;

SurroundingRock read_rock_type(const NamedRecord& record) {
  SurroundingRock rock{.conductivity = record.number("conductivity"),
                       .heat_capacity = record.number("heat_capacity")};
  rock.temperature = record.given("temperature");
  if (rock.conductivity <= 0 || rock.heat_capacity <= 0 || rock.temperature.value_or(1) <= 0)
    record.record().fail("the absolute temperature, the conductivity and the heat capacity must be positive");
  return rock;
}

}  // namespace

std::vector<SurroundingRock> read_surrounding_rock(const Source& source, const GridCells& cells) {
  std::map<int, SurroundingRock> by_type;
  for (const NamedRecord& record : records_of(source, "ROCKPROP")) {
    by_type[record.integer("type")] = read_rock_type(record);
    if (by_type.size() > most_rocks)
      record.record().fail(fmt::format("there can be at most {} types of rock", most_rocks));
  }
  std::map<int, std::map<int, double>> areas;
  for (const NamedRecord& record : records_of(source, "ROCKCON")) {
    const int type = record.integer("type");
    if (!by_type.contains(type)) record.record().fail(fmt::format("ROCKPROP defines no type {}", type));
    const std::vector<int> touched = touched_cells(source, cells, record, false, {});
    if (touched.empty()) record.record().fail("no active cell of this box has an outer face on that side");
    for (const int cell : touched) areas[type][cell] += contact_area(cells, record, cell);
  }
  std::vector<SurroundingRock> rocks;
  for (const auto& [type, of_cells] : areas) {
    SurroundingRock& rock = rocks.emplace_back(by_type.at(type));
    for (const auto& [cell, area] : of_cells) rock.contacts.push_back({cells.active_index[cell], area});
  }
  return rocks;
}

}  // namespace fluvia::reservoir
