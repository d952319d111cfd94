#include "reservoir/study/parameter_space.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/deck/keywords.hpp"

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
  if (given.kind == "aquifers") return aquifer_family(given, draft);
  if (given.kind == "contacts") return contact_family(given, loaded.model);
  if (given.kind == "coefficient") return coefficient_family(given);
  throw InputError(
      given.where,
      "a parameter is one of arrays, faults, well_indices, controls, aquifers, contacts and coefficient");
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

ParameterSpace::ParameterSpace(deck::Deck parsed, const std::vector<Parameters>& given, ReadOptions options)
    : options_(std::move(options)), base_{std::move(parsed)} {
  ReadOptions keeping = options_;
  for (const Parameters& parameters : given) {
    for (std::size_t k = 0; parameters.kind == "arrays" && k < parameters.names.size(); ++k) {
      const Section section = section_of_array(parameters, parameters.names[k]);
      if (!keeping.arrays.try_emplace({section, to_upper(parameters.names[k])}).second)
        throw InputError(parameters.where, parameters.names[k] + " is a parameter twice");
      if (section == Section::solution && !spell_out_equilibrium(base_.deck, the_study, options_)) {
        throw InputError(
            parameters.where,
            "the adjoint does not cover the initial state of this EQUIL, which arrays cannot give; "
            "with SWATINIT, make that the parameter");
      }
      if (section == Section::props &&
          std::ranges::count(base_.deck.keywords, "ENDSCALE", &Keyword::name) == 0)
        append_keyword(base_.deck, make_keyword(the_study, Section::runspec, "ENDSCALE", {{}}));
      // The reader fills TRANX and its like only for a deck that has something in EDIT.
      if (section == Section::edit) append_keyword(base_.deck, make_keyword(the_study, section, "ENDBOX"));
    }
  }
  original_ = read_case(base_.deck, keeping);

  for (const Parameters& parameters : given) add(parameters);
  original_.arrays.clear();
  options_.checksums = false;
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

Draft ParameterSpace::draft_of(const KnobValues& values) const {
  Draft draft = base_;
  for (std::size_t m = 0; m < members_.size(); ++m) members_[m].family->edit(draft, values[m]);
  return draft;
}

Variant ParameterSpace::read(Draft draft) const {
  return {read_case(std::move(draft.deck), options_).model, std::move(draft.coefficients)};
}

InputSlopes ParameterSpace::slopes(std::span<const double> values, std::span<const OwnCommands> own_commands,
                                   bool hold_priors) const {
  require_adjoint_covers(original_.model);
  const KnobValues knobs = knob_values(values);
  const bool has_actions = !original_.model.schedule.last_state->actions.empty();
  InputSlopes slopes;
  for (std::size_t m = 0; m < members_.size(); ++m) {
    if (hold_priors && members_[m].given.prior) continue;
    bool acts = false;
    const int last = std::ranges::max(members_[m].family->knobs(), {}, &Knob::colour).colour;
    for (int colour = 0; colour <= last; ++colour) acts |= add_slopes(knobs, m, colour, own_commands, slopes);
    if (!acts && !has_actions)
      throw InputError(members_[m].given.where, "this parameter changes nothing in the model");
  }
  return slopes;
}

bool ParameterSpace::add_slopes(const KnobValues& values, std::size_t member, int colour,
                                std::span<const OwnCommands> own_commands, InputSlopes& slopes) const {
  const Family& family = *members_[member].family;
  const auto step_of = [&](std::size_t knob) {
    return relative_step * (values[member][knob] != 0 ? values[member][knob] : 1);
  };
  const auto moved = [&](double sign) {
    KnobValues changed = values;
    for (std::size_t k = 0; k < family.knobs().size(); ++k)
      changed[member][k] += family.knobs()[k].colour == colour ? sign * step_of(k) : 0;
    return read(draft_of(changed));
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
  compare_inputs(before.model, after.model, own_commands, keep);
  for (int k = 0; k < std::ssize(before.coefficients); ++k) {
    const double change = after.coefficients[k].value - before.coefficients[k].value;
    if (change == 0) continue;
    require_free_initial_state(before.model);
    for (int cell = 0; cell < before.model.grid.cell_count(); ++cell)
      keep({{Input::coefficient, k}, cell, {}, change});
  }
  return acts;
}

}  // namespace fluvia::reservoir
