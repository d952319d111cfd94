#include <fmt/core.h>

#include <map>

#include "reservoir/deck/read_aquifers.hpp"

namespace fluvia::reservoir {
namespace {

/// Each has two numbers for every cell.
constexpr int most_rocks = 10;

SurroundingRock read_rock_type(const Record& record, const units::System& unit) {
  SurroundingRock rock{
      .conductivity = record.number(3) * unit.energy() / (unit.time * unit.length * unit.degree()),
      .heat_capacity = record.number(4) * unit.energy() / (unit.length * unit.area() * unit.degree())};
  if (record.has(2)) rock.temperature = unit.kelvin(record.number(2));
  if (rock.conductivity <= 0 || rock.heat_capacity <= 0 || rock.temperature.value_or(1) <= 0)
    record.fail("the absolute temperature, the conductivity and the heat capacity must be positive");
  record.accept(5, {"N", "NO"});
  record.accept(6, {"V"});
  return rock;
}

}  // namespace

std::vector<SurroundingRock> read_surrounding_rock(const Source& source, const GridCells& cells) {
  std::map<int, SurroundingRock> by_type;
  for (const Record* record : source.records("ROCKPROP")) {
    by_type[record->integer(1)] = read_rock_type(*record, source.units);
    if (by_type.size() > most_rocks)
      record->fail(fmt::format("there can be at most {} types of rock", most_rocks));
  }
  std::map<int, std::map<int, double>> areas;
  for (const Record* record : source.records("ROCKCON")) {
    const int type = record->integer(1);
    if (!by_type.contains(type)) record->fail(fmt::format("ROCKPROP defines no type {}", type));
    const Direction side = Direction::read(*record, 8);
    const double given = record->number(9, -1) * source.units.area();
    const std::vector<int> touched = touched_cells(source, cells, *record, 11, {});
    if (touched.empty()) record->fail("no active cell of this box has an outer face on that side");
    for (const int cell : touched)
      areas[type][cell] += given >= 0 ? given : cells.mesh->side(cell, side.axis, side.forwards).area;
  }
  std::vector<SurroundingRock> rocks;
  for (const auto& [type, of_cells] : areas) {
    SurroundingRock& rock = rocks.emplace_back(by_type.at(type));
    for (const auto& [cell, area] : of_cells) rock.contacts.push_back({cells.active_index[cell], area});
  }
  return rocks;
}

}  // namespace fluvia::reservoir
