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
}  // namespace as

/// One item of a keyword's record. A value that the reader does not take is refused.
struct Item {
  std::string_view name;
  Dimension dimension = as::number;
  std::optional<double> fallback = {};  ///< In the deck's units.

  bool is_harmless = false;
  std::optional<double> only_number = {};
  std::string_view only_words = {};
};

/// An item that cannot change the answer.
inline Item ignored(std::string_view name) { return {.name = name, .is_harmless = true}; }
/// An item that is supported with one value alone, or with those of some words that blanks separate.
inline Item only(std::string_view name, double value) { return {.name = name, .only_number = value}; }
inline Item only_as(std::string_view name, std::string_view words) {
  return {.name = name, .only_words = words};
}

/// A record whose items are read by name, in SI units. An accessor throws InputError if its item has neither
/// a value nor a default.
class Items {
 public:
  /// `layout` lists the items in their order.
  Items(const Source& source, const Record& record, std::span<const Item> layout);

  const Record& record() const { return record_; }
  /// The same record, with coordinates in the grid of another source.
  Items within(const Source& other) const { return {other, record_, layout_}; }
  /// From 1.
  int position(std::string_view name) const;

  bool has(std::string_view name) const { return record_.has(position(name)); }
  const std::string& text(std::string_view name) const { return record_.text(position(name)); }
  std::string word(std::string_view name) const { return record_.word(position(name)); }
  std::string word(std::string_view name, std::string_view fallback) const {
    return record_.word(position(name), fallback);
  }
  bool yes(std::string_view name, bool fallback) const { return record_.yes(position(name), fallback); }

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
  /// The pattern for wells in the item "wells"; all wells by default.
  std::string wells() const { return has("wells") ? text("wells") : "*"; }

  /// Counts an item as not read, because its value asks for something that the simulator lacks.
  void refuse(std::string_view name) const { record_.refuse(position(name)); }
  /// Throws InputError with the item's position, and then `what`.
  [[noreturn]] void fail(std::string_view name, const std::string& what) const;

 private:
  const Source& source_;
  const Record& record_;
  std::span<const Item> layout_;
};

}  // namespace fluvia::reservoir
