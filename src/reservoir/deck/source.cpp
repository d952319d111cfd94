#include "reservoir/deck/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fluvia::reservoir {

const Keyword* Source::find(std::string_view name) const {
  const auto found =
      std::find_if(keywords.rbegin(), keywords.rend(), [&](auto& k) { return k.name == name; });
  return found == keywords.rend() ? nullptr : &*found;
}

const Keyword& Source::require(std::string_view name, std::string_view purpose) const {
  const Keyword* const keyword = find(name);
  if (keyword == nullptr) fail(fmt::format("the deck needs {} {}", name, purpose));
  return *keyword;
}

std::vector<const Record*> Source::records(std::string_view name) const {
  std::vector<const Record*> all;
  for (const Keyword& keyword : keywords) {
    if (keyword.name != name) continue;
    for (const Record& record : keyword.records) all.push_back(&record);
  }
  return all;
}

int Source::count(std::string_view name, int item) const {
  const Keyword* const keyword = find(name);
  if (keyword == nullptr) return 1;
  const int value = keyword->record().integer(item, 1);
  if (value < 0 || value > 100'000)
    keyword->record().fail(fmt::format("item {} must be from 1 to 100000", item));
  return std::max(value, 1);
}

int Source::coordinate(const Record& record, int item, int axis) const {
  const int value = record.integer(item);
  if (value < 1 || value > lattice.dimensions[axis]) {
    record.fail(fmt::format("item {} is {}, but {} runs from 1 to {}", item, value, "IJK"[axis],
                            lattice.dimensions[axis]));
  }
  return value - 1;
}

int Source::cell(const Record& record, int item) const {
  return lattice.index(coordinate(record, item, 0), coordinate(record, item + 1, 1),
                       coordinate(record, item + 2, 2));
}

bool Source::is_waived(const std::string& name) const {
  return std::ranges::any_of(waived, [&](const std::string& pattern) { return matches(pattern, name); });
}

void Source::note(const std::string& text) {
  if (std::ranges::find(notes, text) == notes.end()) notes.push_back(text);
}

void Source::fail(const std::string& what) const { throw InputError({file}, what); }

Box Box::whole(const Lattice& lattice) {
  const auto [nx, ny, nz] = lattice.dimensions;
  return {{0, 0, 0}, {nx - 1, ny - 1, nz - 1}};
}

Box Box::read(const Source& source, const Record& record, int item, const Box& fallback) {
  Box box = fallback;
  for (int axis = 0; axis < 3; ++axis, item += 2) {
    if (record.integer(item, 0) != 0) box.low[axis] = source.coordinate(record, item, axis);
    if (record.integer(item + 1, 0) != 0) box.high[axis] = source.coordinate(record, item + 1, axis);
    if (box.low[axis] > box.high[axis])
      record.fail(fmt::format("item {} is larger than item {}", item, item + 1));
  }
  return box;
}

Direction Direction::read(const Record& record, int item) {
  const int choice = record.choice(item, words("X Y Z I J K X+ Y+ Z+ I+ J+ K+ X- Y- Z- I- J- K-"));
  return {choice % 3, choice < 12};
}

const deck::Numbers& single_table(const Keyword& keyword) {
  for (std::size_t extra = 1; extra < keyword.tables.size(); ++extra) {
    if (keyword.tables[extra].empty()) continue;
    throw InputError(keyword.tables[extra].where(),
                     fmt::format("numbers follow the slash that ends {}", keyword.name));
  }
  return keyword.tables.front();
}

std::vector<double> exact_numbers(const Keyword& keyword, std::int64_t count, double unit) {
  const deck::Numbers& numbers = single_table(keyword);
  if (numbers.size() != count)
    keyword.fail(fmt::format("has {} values, but the grid needs {}", numbers.size(), count));
  std::vector<double> values = numbers.expand();
  for (double& value : values) {
    if (std::isnan(value)) keyword.fail("has no defaults; give every value");
    value *= unit;
  }
  return values;
}

}  // namespace fluvia::reservoir
