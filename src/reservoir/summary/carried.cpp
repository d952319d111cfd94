#include <map>

#include "reservoir/summary/quantities.hpp"

// What streams carry beside their volumes: mass, heat and the components of an equation of state.

namespace fluvia::reservoir {
namespace {

using Carried = Quantity<Streams>;

/// The number that two letters such as PR or IT pick; null for other letters.
double Solute::*kind_of(const std::string& letters) {
  static const std::map<std::string, double Solute::*> kinds{{"PR", &Solute::produced_rate},
                                                             {"PT", &Solute::produced_total},
                                                             {"IR", &Solute::injected_rate},
                                                             {"IT", &Solute::injected_total}};
  return kinds.contains(letters) ? kinds.at(letters) : nullptr;
}

/// A sum of the moles that streams bring to the surface.
struct MoleSum {
  std::vector<double> weights;  ///< For each component in the oil, and then in the gas.
  double Solute::*kind;

  double operator()(const Streams& streams) const {
    double sum = 0;
    for (std::size_t k = 0; k < weights.size(); ++k)
      sum += weights[k] * streams.tallies[first_mole_tally + k].*kind;
    return sum;
  }
};

/// `phases` has the letters O, G or both.
template <class Weight>
MoleSum sum_over(const Composition& mixture, std::string_view phases, double Solute::*kind,
                 const Weight& weight) {
  MoleSum sum{.kind = kind};
  for (const char phase : {'O', 'G'}) {
    for (int i = 0; i < std::ssize(mixture.components); ++i)
      sum.weights.push_back(phases.find(phase) == std::string_view::npos ? 0 : weight(i));
  }
  return sum;
}

std::optional<Carried> mass_quantity(const Case& model, const std::string& name) {
  const std::size_t place = std::string_view("WOG").find(name[0]);
  if (place == std::string_view::npos || name[1] != 'M' || kind_of(name.substr(2)) == nullptr)
    return std::nullopt;
  const Measure measure = name[3] == 'R' ? Measure::mass_rate : Measure::mass;
  if (model.composition && place != water) {
    return Carried{measure, sum_over(*model.composition, name.substr(0, 1), kind_of(name.substr(2)),
                                     [&](int i) { return model.composition->components[i].molar_mass; })};
  }
  const std::optional<double> density = model.surface_density(static_cast<Phase>(place));
  if (!density) return std::nullopt;
  return Carried{measure, [density, volume = stream_quantity(name[0] + name.substr(2))->value](
                              const Streams& streams) { return *density * volume(streams); }};
}

std::optional<Carried> heat_quantity(const Case& model, const std::string& name) {
  if (!model.thermal || name.size() != 6 || !name.starts_with('T') || !name.ends_with("HEA"))
    return std::nullopt;
  if (const auto kind = kind_of(name.substr(1, 2)))
    return Carried{name[2] == 'R' ? Measure::power : Measure::energy,
                   [kind](const Streams& streams) { return streams.tallies[heat_tally].*kind; }};
  const auto rate = name[2] == 'C' ? kind_of(name.substr(1, 1) + "R") : nullptr;
  if (rate == nullptr) return std::nullopt;
  return Carried{Measure::temperature,
                 [rate, zero = model.reporting.units.kelvin(0)](const Streams& streams) {
                   const double capacity = streams.tallies[heat_capacity_tally].*rate;
                   return capacity > 0 ? streams.tallies[warmth_tally].*rate / capacity : zero;
                 }};
}

std::optional<Carried> component_quantity(const Case& model, const std::string& name) {
  const std::size_t mark = name.find('_');
  if (!model.composition || mark == std::string::npos) return std::nullopt;
  const Composition& mixture = *model.composition;
  const std::string stem = name.substr(0, mark);
  int component = 0;
  while (component < std::ssize(mixture.components) && std::to_string(component + 1) != name.substr(mark + 1))
    ++component;
  if (component == std::ssize(mixture.components)) return std::nullopt;
  const auto own = [&](int i) { return i == component ? 1.0 : 0.0; };

  static const std::map<std::string, std::string> fractions{{"XMF", "O"}, {"YMF", "G"}, {"ZMF", "OG"}};
  if (fractions.contains(stem)) {
    return Carried{Measure::none, [part = sum_over(mixture, fractions.at(stem), &Solute::produced_rate, own),
                                   whole = sum_over(mixture, fractions.at(stem), &Solute::produced_rate,
                                                    [](int) { return 1.0; })](const Streams& streams) {
                     return whole(streams) > 0 ? part(streams) / whole(streams) : 0;
                   }};
  }
  const auto kind = stem.size() == 4 ? kind_of(stem.substr(2)) : nullptr;
  if (kind == nullptr) return std::nullopt;
  const bool is_rate = stem.back() == 'R';
  if (stem.starts_with("CM"))
    return Carried{is_rate ? Measure::mole_rate : Measure::moles, sum_over(mixture, "OG", kind, own)};
  if (!stem.starts_with("CW")) return std::nullopt;
  return Carried{is_rate ? Measure::mass_rate : Measure::mass, sum_over(mixture, "OG", kind, [&](int i) {
                   return own(i) * mixture.components[i].molar_mass;
                 })};
}

}  // namespace

std::optional<Carried> carried_quantity(const Case& model, const std::string& name) {
  if (name.size() == 4) return mass_quantity(model, name);
  if (const auto heat = heat_quantity(model, name)) return heat;
  return component_quantity(model, name);
}

}  // namespace fluvia::reservoir
