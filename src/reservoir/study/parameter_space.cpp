#include "reservoir/study/parameter_space.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/discretise/case_features.hpp"
#include "reservoir/simulation/brine_as_oil.hpp"

namespace fluvia::reservoir {

namespace {

/// Small enough that an end point of 1 still passes the reader's check.
constexpr double relative_step = 0x1p-22;

std::unique_ptr<Family> make_family(const Parameters& given, const Draft& draft, const LoadedDeck& loaded) {
  if (given.names.empty()) throw InputError(given.where, "a parameter needs a name");
  if (given.kind == "arrays") return array_family(given, draft, loaded);
  if (given.kind == "faults") return fault_family(given, draft);
  if (given.kind == "well_indices") return well_index_family(given, loaded.model);
  if (given.kind == "controls") return control_family(given, loaded.model);
  if (given.kind == "coefficient") return coefficient_family(given);
  throw InputError(given.where,
                   "a parameter is one of arrays, faults, well_indices, controls and coefficient");
}

}  // namespace

std::set<InputPlane> InputSlopes::inputs() const {
  std::set<InputPlane> inputs;
  for (const auto& plane : planes) inputs.insert(plane.first);
  return inputs;
}

void InputSlopes::pull_back(const Inputs& bars, std::span<double> gradient) const {
  std::ranges::fill(gradient, 0);
  for (const auto& [plane, entries] : planes) {
    const std::vector<double>& of_plane = bars.at(plane);
    for (const Entry& entry : entries) gradient[entry.parameter] += entry.slope * of_plane[entry.index];
  }
}

ParameterSpace::ParameterSpace(const std::filesystem::path& deck, const std::vector<Parameters>& given,
                               ReadOptions options)
    : options_(std::move(options)), base_{parse_deck(deck, options_)} {
  ReadOptions keeping = options_;
  for (const Parameters& parameters : given) {
    for (std::size_t k = 0; parameters.kind == "arrays" && k < parameters.names.size(); ++k) {
      const Section section = section_of_array(parameters, parameters.names[k]);
      if (!keeping.arrays.try_emplace({section, to_upper(parameters.names[k])}).second)
        throw InputError(parameters.where, parameters.names[k] + " is a parameter twice");
      if (section == Section::solution) spell_out_equilibrium(parameters);
      // The reader fills TRANX and its like only for a deck that has something in EDIT.
      if (section == Section::edit) base_.append(make_keyword(section, "ENDBOX"));
    }
  }
  original_ = read_case(base_.deck, keeping);
  require_adjoint_covers(original_.model);
  for (const Parameters& parameters : given) add(parameters);
  original_.arrays.clear();
}

void ParameterSpace::add(const Parameters& given) {
  std::unique_ptr<Family> family = make_family(given, base_, original_);
  if (family->labels().empty()) {
    throw InputError(given.where, given.kind == "controls"
                                      ? "none of these wells is open with such a limit outside its history"
                                      : "all of its values are zero, and a zero is left as it is");
  }
  for (std::size_t k = 0; k < family->labels().size(); ++k) {
    const double start = family->start()[k];
    const auto [low, high] = given.bounds.value_or(std::pair(-unlimited, unlimited));
    const auto [least, most] =
        given.factors ? std::minmax({given.factors->first * start, given.factors->second * start})
                      : std::pair(-unlimited, unlimited);
    lower_.push_back(std::max(low, least));
    upper_.push_back(std::min(high, most));
  }
  const int first = static_cast<int>(labels_.size());
  labels_.insert(labels_.end(), family->labels().begin(), family->labels().end());
  start_.insert(start_.end(), family->start().begin(), family->start().end());
  members_.push_back({given, std::move(family), first, static_cast<int>(labels_.size())});
}

/// Replaces EQUIL by the arrays that it gives.
void ParameterSpace::spell_out_equilibrium(const Parameters& given) {
  const auto is_equilibrium = [](const Keyword& keyword) { return keyword.name == "EQUIL"; };
  if (std::ranges::none_of(base_.deck.keywords, is_equilibrium)) return;
  const Variant before = read(base_);
  const Case& model = before.loaded.model;
  const Features features = features_of(before.solved());
  const InitialCells cells = initial_cells(before.solved());
  std::erase_if(base_.deck.keywords, is_equilibrium);
  const auto set = [&](bool wanted, const char* name, const std::vector<double>& values, double unit) {
    std::vector<double> all(model.reporting.mesh->size(), std::nan(""));
    for (std::size_t cell = 0; cell < values.size(); ++cell)
      all[model.grid.cartesian_index[cell]] = values[cell] / unit;
    if (wanted) base_.set_array(Section::solution, name, all);
  };
  const units::System& unit = model.reporting.units;
  set(true, "PRESSURE", cells.pressure, unit.pressure);
  set(features.has(water) && features.phase_total() > 1, "SWAT", cells.water_saturation, 1);
  set(features.has(oil) && features.has(gas), "SGAS", cells.gas_saturation, 1);
  set(model.dissolved_gas, "RS", cells.dissolved_gas, unit.gas_oil_ratio());
  set(model.vaporised_oil, "RV", cells.vaporised_oil, unit.oil_gas_ratio());

  const auto numbers_of = [&](const Case& solved) {
    const InitialCells start = initial_cells(solved);
    std::vector<int> meanings;
    std::vector<double> numbers = initial_unknowns(solved, features, start, meanings);
    for (const auto& more :
         {start.end_points, features.limited_ratios ? start.ratios() : std::vector<double>()})
      numbers.insert(numbers.end(), more.begin(), more.end());
    return numbers;
  };
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
  if (!std::ranges::equal(numbers_of(before.solved()), numbers_of(read(base_).solved()), near)) {
    throw InputError(given.where,
                     "the adjoint does not cover the initial state of this EQUIL, which arrays cannot give; "
                     "with SWATINIT, make that the parameter");
  }
}

ParameterSpace::KnobValues ParameterSpace::knob_values(std::span<const double> values) const {
  if (values.size() != labels_.size())
    throw InputError(
        fmt::format("the study has {} parameters, but gets {} values", labels_.size(), values.size()));
  KnobValues all;
  for (const Member& member : members_) {
    std::vector<double>& own = all.emplace_back();
    for (const Knob& knob : member.family->knobs()) {
      const double value = values[member.first + knob.parameter];
      if (!std::isfinite(value) || (value <= 0 && member.given.kind != "coefficient"))
        throw InputError(member.given.where,
                         fmt::format("{} cannot be {}", labels_[member.first + knob.parameter], value));
      own.push_back(knob.weight * value);
    }
  }
  return all;
}

Draft ParameterSpace::draft(const KnobValues& values) const {
  Draft draft = base_;
  for (std::size_t m = 0; m < members_.size(); ++m) members_[m].family->edit(draft, values[m]);
  return draft;
}

Variant ParameterSpace::read(Draft draft) const {
  Variant variant{read_case(std::move(draft.deck), options_), {}, std::move(draft.coefficients)};
  variant.with_brine_as_oil = with_brine_as_oil(variant.loaded.model);
  return variant;
}

InputSlopes ParameterSpace::slopes(std::span<const double> values) const {
  const KnobValues knobs = knob_values(values);
  InputSlopes slopes;
  for (std::size_t m = 0; m < members_.size(); ++m) {
    bool acts = false;
    const int last = std::ranges::max(members_[m].family->knobs(), {}, &Knob::colour).colour;
    for (int colour = 0; colour <= last; ++colour) acts |= add_slopes(knobs, m, colour, slopes);
    if (!acts) throw InputError(members_[m].given.where, "this parameter changes nothing in the model");
  }
  return slopes;
}

bool ParameterSpace::add_slopes(const KnobValues& values, std::size_t member, int colour,
                                InputSlopes& slopes) const {
  const Family& family = *members_[member].family;
  const auto step_of = [&](std::size_t knob) {
    return relative_step * (values[member][knob] != 0 ? values[member][knob] : 1);
  };
  const auto moved = [&](double sign) {
    KnobValues changed = values;
    for (std::size_t k = 0; k < family.knobs().size(); ++k)
      changed[member][k] += family.knobs()[k].colour == colour ? sign * step_of(k) : 0;
    return read(draft(changed));
  };
  const Variant before = moved(-1);
  const Variant after = moved(1);
  bool acts = false;
  const auto keep = [&](const InputChange& input) {
    const int k = family.knob_at(input.site, colour);
    if (k < 0)
      throw InputError(members_[member].given.where,
                       "the adjoint does not cover how far this parameter reaches in the deck");
    const Knob& knob = family.knobs()[k];
    slopes.planes[input.plane].push_back({input.index, members_[member].first + knob.parameter,
                                          knob.weight * input.change / (2 * step_of(k))});
    acts = true;
  };
  compare_inputs(before.solved(), after.solved(), keep);
  for (int k = 0; k < std::ssize(before.coefficients); ++k) {
    const double change = after.coefficients[k].value - before.coefficients[k].value;
    if (change == 0) continue;
    require_free_initial_state(before.solved());
    for (int cell = 0; cell < before.solved().grid.cell_count(); ++cell)
      keep({{Input::coefficient, k}, cell, {}, change});
  }
  return acts;
}

}  // namespace fluvia::reservoir
