#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reservoir/deck/source.hpp"

namespace fluvia::reservoir {

/// Takes a value from the deck's units to SI.
using Dimension = double (*)(double value, const units::System& unit);

namespace as {
inline double number(double value, const units::System&) { return value; }
inline double length(double value, const units::System& unit) { return value * unit.length; }
inline double area(double value, const units::System& unit) { return value * unit.area(); }
inline double volume(double value, const units::System& unit) { return value * unit.area() * unit.length; }
inline double time(double value, const units::System& unit) { return value * unit.time; }
inline double pressure(double value, const units::System& unit) { return value * unit.pressure; }
inline double density(double value, const units::System& unit) { return value * unit.density; }
inline double viscosity(double value, const units::System& unit) { return value * unit.viscosity; }
inline double temperature(double value, const units::System& unit) { return unit.kelvin(value); }
inline double liquid_rate(double value, const units::System& unit) { return value * unit.liquid_rate(); }
inline double gas_rate(double value, const units::System& unit) { return value * unit.gas_rate(); }
inline double reservoir_rate(double value, const units::System& unit) {
  return value * unit.reservoir_rate();
}
inline double gas_oil_ratio(double value, const units::System& unit) { return value * unit.gas_oil_ratio(); }
inline double oil_gas_ratio(double value, const units::System& unit) { return value * unit.oil_gas_ratio(); }
inline double transmissibility(double value, const units::System& unit) {
  return value * unit.transmissibility();
}
inline double flow_capacity(double value, const units::System& unit) {
  return value * unit.permeability * unit.length;
}
inline double concentration(double value, const units::System& unit) {
  return value * unit.mass() / unit.liquid_volume;
}
inline double rock_density(double value, const units::System& unit) {
  return value * unit.mass() / unit.reservoir_volume;
}
inline double permeability(double value, const units::System& unit) { return value * unit.permeability; }
inline double compressibility(double value, const units::System& unit) { return value / unit.pressure; }
inline double liquid_volume(double value, const units::System& unit) { return value * unit.liquid_volume; }
inline double gas_volume_factor(double value, const units::System& unit) {
  return value * unit.gas_volume_factor();
}
inline double productivity(double value, const units::System& unit) {
  return value * unit.liquid_rate() / unit.pressure;
}
inline double speed(double value, const units::System& unit) { return value * unit.length / unit.time; }
inline double diffusivity(double value, const units::System& unit) { return value * unit.area() / unit.time; }
inline double absolute_temperature(double value, const units::System& unit) { return value * unit.degree(); }
inline double per_degree(double value, const units::System& unit) { return value / unit.degree(); }
inline double per_square_degree(double value, const units::System& unit) {
  return value / (unit.degree() * unit.degree());
}
inline double conductivity(double value, const units::System& unit) {
  return value * unit.energy() / (unit.time * unit.length * unit.degree());
}
inline double heat_by_volume(double value, const units::System& unit) {
  return value * unit.energy() / (unit.length * unit.area() * unit.degree());
}
inline double heat_by_mass(double value, const units::System& unit) {
  return value * unit.energy() / (unit.mass() * unit.degree());
}
/// Dyne per centimetre, in every system.
inline double surface_tension(double value, const units::System&) { return value * 1e-3; }
}  // namespace as

/// One item of a keyword's record, or one column of its table. A value that the reader does not take is
/// refused.
struct Item {
  std::string_view name;
  Dimension dimension = as::number;
  std::optional<double> fallback = {};  ///< In the deck's units.

  bool is_harmless = false;
  std::optional<double> only_number = {};
  std::string_view only_words = {};
  std::string_view options = {};    ///< Words with blanks between them, of which the first is the default.
  std::string_view otherwise = {};  ///< For the manual: what a default means, where it is no fixed value.
  bool has_metric_fallback = false;
};

/// An item that cannot change the answer.
inline Item ignored(std::string_view name) { return {.name = name, .is_harmless = true}; }
/// An item that is supported with one value alone, or with those of some words that blanks separate.
inline Item only(std::string_view name, double value) { return {.name = name, .only_number = value}; }
inline Item only_as(std::string_view name, std::string_view words) {
  return {.name = name, .only_words = words};
}

inline Item one_of(std::string_view name, std::string_view options) {
  return {.name = name, .options = options};
}
/// An item whose default the reader works out, as `otherwise` says.
inline Item derived(std::string_view name, Dimension dimension, std::string_view otherwise) {
  return {.name = name, .dimension = dimension, .otherwise = otherwise};
}
/// An item whose default is the same quantity in all systems of units, given here in METRIC.
inline Item metric(std::string_view name, Dimension dimension, double fallback) {
  return {.name = name, .dimension = dimension, .fallback = fallback, .has_metric_fallback = true};
}

/// A record whose items are read by name, in SI units. An accessor throws InputError if its item has neither
/// a value nor a default.
class NamedRecord {
 public:
  /// `layout` lists the items in their order.
  NamedRecord(const Source& source, const Record& record, std::span<const Item> layout);
  /// With the layout that `layout_of` gives for its keyword.
  NamedRecord(const Source& source, const Record& record);

  const Record& record() const { return record_; }
  /// The same record, with coordinates in the grid of another source.
  NamedRecord within(const Source& other) const { return {other, record_, layout_}; }
  /// From 1.
  int position(std::string_view name) const;

  bool has(std::string_view name) const { return record_.has(position(name)); }
  const std::string& text(std::string_view name) const { return record_.text(position(name)); }
  std::string word(std::string_view name) const { return record_.word(position(name)); }
  std::string word(std::string_view name, std::string_view fallback) const {
    return record_.word(position(name), fallback);
  }
  bool yes(std::string_view name, bool fallback) const { return record_.yes(position(name), fallback); }

  /// The whole word of an item that is `one_of` several. An unambiguous start of a word will do.
  std::string option(std::string_view name) const;
  bool is_yes(std::string_view name) const {
    return yes(name, layout_[position(name) - 1].options.starts_with("YES"));
  }

  /// What the word of an item stands for. An unambiguous start of a word will do.
  template <class T>
  T choice(std::string_view name, const std::vector<std::pair<std::string, T>>& meanings) const {
    std::vector<std::string> known;
    for (const auto& meaning : meanings) known.push_back(meaning.first);
    return meanings[record_.choice(position(name), known)].second;
  }
  template <class T>
  T choice(std::string_view name, const std::vector<std::pair<std::string, T>>& meanings,
           const std::type_identity_t<T>& fallback) const {
    return has(name) ? choice(name, meanings) : fallback;
  }

  double number(std::string_view name) const;
  double non_negative(std::string_view name) const;
  double positive(std::string_view name) const;
  int integer(std::string_view name) const;
  /// These two are empty if the item is defaulted. A limit cannot be negative.
  std::optional<double> given(std::string_view name) const;
  std::optional<double> limit(std::string_view name) const;

  /// From 0, for an item that counts from 1 along an axis.
  int coordinate(std::string_view name, int axis) const {
    return source_.coordinate(record_, position(name), axis);
  }
  /// The Cartesian index of the I, J and K that start at an item.
  int cell(std::string_view first) const { return source_.cell(record_, position(first)); }
  /// The six limits that start at an item, which by default are those of the grid.
  Box box(std::string_view first) const {
    return Box::read(source_, record_, position(first), Box::whole(source_.lattice));
  }
  Direction side() const { return Direction::read(record_, position("side")); }
  /// The pattern for wells in the item "wells"; all wells by default.
  std::string wells() const { return has("wells") ? text("wells") : "*"; }

  /// Counts an item as not read, because its value asks for something that the simulator lacks.
  void refuse(std::string_view name) const { record_.refuse(position(name)); }
  /// Counts an item as read, where it cannot change the answer of this deck.
  void ignore(std::string_view name) const { record_.ignore({position(name)}); }
  /// Counts an item as read only if it has this value.
  void accept(std::string_view name, double value) const { record_.accept(position(name), value); }
  /// Throws InputError with the item's position, and then `what`.
  [[noreturn]] void fail(std::string_view name, const std::string& what) const;

 private:
  const Source& source_;
  const Record& record_;
  std::span<const Item> layout_;
};

/// The records of all keywords of that name, in order.
std::vector<NamedRecord> records_of(const Source& source, std::string_view keyword);
/// Checks those records, where all items are `only` or `ignored` ones.
inline void accept_fixed_items(const Source& source, std::string_view keyword) {
  records_of(source, keyword);
}

}  // namespace fluvia::reservoir
