#include "reservoir/field/user_quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {
namespace {

template <class Visit>
void for_each_reference(const std::vector<DatedCommand>& commands, const Visit& visit) {
  for_each_command(commands, [&](const DatedCommand& dated) {
    const auto with_origin = [&](const VectorReference& reference) { visit(reference, dated.origin); };
    if (const auto* quantity = std::get_if<DefineQuantity>(&dated.command))
      quantity->formula->for_each_reference(with_origin);
    if (const auto* action = std::get_if<DefineAction>(&dated.command))
      action->action->condition.for_each_reference(with_origin);
  });
}

/// Whether it has a value for each well, or for each group.
bool is_of_owners(const VectorReference& reference) {
  return (reference.mnemonic[0] == 'W' || reference.mnemonic[0] == 'G') && reference.numbers.empty();
}

/// One summary serves all the references to a vector of wells or groups.
VectorReference key_of(const VectorReference& reference) {
  return is_of_owners(reference) ? VectorReference{reference.mnemonic} : reference;
}

SummaryRequest request_of(const VectorReference& reference, const Case& model) {
  SummaryRequest request{.mnemonic = reference.mnemonic};
  if (is_of_owners(reference)) {
    request.names = {"*"};
    return request;
  }
  if (!reference.owner.empty()) request.names = {reference.owner};
  const std::vector<int>& numbers = reference.numbers;
  if (numbers.size() == 3) {
    request.cell = model.grid.address(-1, {numbers[0] - 1, numbers[1] - 1, numbers[2] - 1});
  } else {
    request.numbers = numbers;
  }
  return request;
}

std::vector<bool> members_of(char kind, const FieldState& field) {
  std::vector<bool> exists;
  if (kind == 'W') {
    for (const auto& well : field.wells) exists.push_back(well != nullptr);
  } else if (kind == 'G') {
    for (const auto& group : field.groups) exists.push_back(group != nullptr);
  } else {
    exists.push_back(true);
  }
  return exists;
}

const std::vector<std::string>& names_of(char kind, const Schedule& schedule) {
  return kind == 'W' ? schedule.well_names : schedule.group_names;
}

}  // namespace

std::vector<std::string> check_references(const Case& model, const std::vector<DatedCommand>& commands) {
  std::set<std::string> never_defined;
  std::set<VectorReference> checked;
  for_each_reference(commands, [&](const VectorReference& reference, const Origin& origin) {
    if (!checked.insert(reference).second) return;
    const std::string& owner = reference.owner;
    if (is_of_owners(reference) && !owner.empty() && !is_pattern(owner)) {
      const std::vector<std::string>& names = names_of(reference.mnemonic[0], model.schedule);
      if (std::ranges::count(names, owner) == 0) {
        origin.fail(fmt::format("{} names \"{}\", which the schedule never defines{}", reference.mnemonic,
                                owner, suggestion(owner, names)));
      }
    }
    if (is_user_quantity(reference.mnemonic)) {
      if (!model.schedule.quantity_units.contains(reference.mnemonic))
        never_defined.insert(reference.mnemonic);
      return;
    }
    const Summary summary(model, {request_of(reference, model)});
    if (!summary.notes().empty()) origin.fail(summary.notes().front());
  });
  if (never_defined.empty()) return {};
  return {"Formulas use these quantities, which no UDQ defines, and are undefined with them: " +
          join({never_defined.begin(), never_defined.end()}, ", ")};
}

UserQuantities::UserQuantities(const Case& model, run::StateSet& state) : model_(model) {
  state.add_later("user_quantity_names", stored_names_, {});
  state.add_later("user_quantity_values", stored_values_, {});
  expect(*model.schedule.commands);
}

void UserQuantities::expect(const std::vector<DatedCommand>& commands) {
  for_each_reference(commands, [&](const VectorReference& reference, const Origin&) {
    if (!is_user_quantity(reference.mnemonic)) needs_potentials_ |= summary_of(reference).needs_potentials();
  });
}

const Summary& UserQuantities::summary_of(const VectorReference& reference) {
  const VectorReference key = key_of(reference);
  if (!summaries_.contains(key)) summaries_.try_emplace(key, model_, std::vector{request_of(key, model_)});
  return summaries_.at(key);
}

std::vector<double>& UserQuantities::values_of(const std::string& name, QuantityValues& all) const {
  std::vector<double>& values = all[name];
  values.resize(name[0] == 'F' ? 1 : names_of(name[0], model_.schedule).size(), NAN);
  return values;
}

void UserQuantities::store() {
  stored_names_.clear();
  stored_values_.clear();
  for (const auto& [name, values] : values_) {
    stored_names_.insert(stored_names_.end(), name.c_str(), name.c_str() + name.size() + 1);
    stored_values_.push_back(static_cast<double>(std::ranges::count(single_updates_, name)));
    stored_values_.push_back(static_cast<double>(values.size()));
    stored_values_.insert(stored_values_.end(), values.begin(), values.end());
  }
}

void UserQuantities::take_up() {
  std::size_t next = 0;
  for (std::size_t at = 0; at < stored_names_.size();) {
    const std::string name = &stored_names_[at];
    at += name.size() + 1;
    if (stored_values_.at(next++) != 0) single_updates_.push_back(name);
    const auto count = static_cast<std::size_t>(stored_values_.at(next++));
    std::vector<double>& values = values_of(name, values_);
    for (std::size_t k = 0; k < std::min(count, values.size()); ++k) values[k] = stored_values_.at(next + k);
    next += count;
  }
}

void UserQuantities::take(const Effects& effects) {
  if (effects.assignments.empty() && effects.single_updates.empty()) return;
  for (const auto& [name, owners, value] : effects.assignments) {
    std::vector<double>& values = values_of(name, values_);
    if (owners.empty()) std::ranges::fill(values, value);
    for (const int owner : owners) values[owner] = value;
  }
  for (const std::string& name : effects.single_updates) {
    values_of(name, values_);
    single_updates_.push_back(name);
  }
  store();
}

ValueSet UserQuantities::select(const VectorReference& reference, const FieldState& field,
                                std::vector<double> values) const {
  if (!is_of_owners(reference)) return {.values = {values.empty() ? NAN : values.front()}};

  const char kind = reference.mnemonic[0];
  const std::string& owner = reference.owner;
  const std::vector<std::string>& names = names_of(kind, model_.schedule);
  const std::vector<bool> exists = members_of(kind, field);
  if (!owner.empty() && !is_pattern(owner)) {
    const int index = static_cast<int>(std::ranges::find(names, owner) - names.begin());
    return {.values = {exists[index] ? values[index] : NAN}, .named = kind == 'W' ? index : -1};
  }
  std::vector<bool> is_named(names.size());
  if (const auto list = field.well_lists.find(owner); kind == 'W' && list != field.well_lists.end()) {
    for (const int well : list->second) is_named[well] = true;
  } else {
    const std::string pattern = owner.empty() ? "*" : owner.substr(owner.starts_with('\\') ? 1 : 0);
    // The field is no member of a set of groups.
    for (std::size_t k = kind == 'G' ? 1 : 0; k < names.size(); ++k) is_named[k] = matches(pattern, names[k]);
  }
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!exists[k] || !is_named[k]) values[k] = NAN;
  }
  return {.kind = kind, .values = std::move(values)};
}

Evaluator UserQuantities::evaluator(const FieldState& field, long long time_steps, ValuesOf values) const {
  constexpr int draws_in_step = 4096;
  return {.look_up =
              [this, &field, values = std::move(values)](const VectorReference& reference) {
                return select(reference, field, values(reference));
              },
          .members = [&field](char kind) { return members_of(kind, field); },
          .rules = model_.schedule.quantity_rules,
          .draw = static_cast<std::uint32_t>(time_steps * draws_in_step)};
}

Evaluator UserQuantities::evaluator(const FieldState& field, const Readings& now) {
  return evaluator(field, now.time_steps, [this, &now](const VectorReference& reference) {
    const std::string& mnemonic = reference.mnemonic;
    return is_user_quantity(mnemonic) ? values_of(mnemonic, values_) : summary_of(reference).values(now);
  });
}

bool QuantityUpdate::is_due(const UserQuantity& quantity) const {
  return quantity.formula && (quantity.is_updated || std::ranges::count(single_updates, quantity.name) > 0);
}

void UserQuantities::update(const std::shared_ptr<const FieldState>& field, const Readings& now) {
  last_update_ = {.field = field,
                  .time_steps = now.time_steps,
                  .before = values_,
                  .single_updates = std::exchange(single_updates_, {})};
  for (const UserQuantity& quantity : field->quantities) {
    if (!last_update_.is_due(quantity)) continue;
    quantity.formula->for_each_reference([&](const VectorReference& reference) {
      if (is_user_quantity(reference.mnemonic) || last_update_.vectors.contains(key_of(reference))) return;
      last_update_.vectors[key_of(reference)] = summary_of(reference).values(now);
    });
  }
  values_ = evaluate(last_update_);
  store();
}

QuantityValues UserQuantities::evaluate(const QuantityUpdate& update) const {
  QuantityValues all = update.before;
  const FieldState& field = *update.field;
  Evaluator formulas = evaluator(field, update.time_steps, [&](const VectorReference& reference) {
    const std::string& mnemonic = reference.mnemonic;
    return is_user_quantity(mnemonic) ? values_of(mnemonic, all) : update.vectors.at(key_of(reference));
  });
  for (const UserQuantity& quantity : field.quantities) {
    if (!update.is_due(quantity)) continue;
    const ValueSet result = formulas.evaluate(*quantity.formula);
    const std::vector<bool> exists = members_of(quantity.name[0], field);
    std::vector<double>& values = values_of(quantity.name, all);
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = exists[k] ? result.values[result.kind == 'F' ? 0 : k] : NAN;
  }
  return all;
}

std::shared_ptr<const FieldState> UserQuantities::fill_targets(const FieldState& field,
                                                               const QuantityValues& values) const {
  const auto target = [&](const std::string& name, int owner) {
    const auto found = values.find(name);
    const double value = found == values.end() ? NAN : found->second[name[0] == 'F' ? 0 : owner];
    return std::max(std::isnan(value) ? model_.schedule.quantity_rules.undefined : value, 0.0);
  };
  const units::System& unit = model_.reporting.units;
  std::shared_ptr<FieldState> filled;
  const auto own_copy = [&]<class Owner>(std::vector<std::shared_ptr<const Owner>> FieldState::*owners,
                                         int index) {
    if (!filled) filled = std::make_shared<FieldState>(field);
    auto copy = std::make_shared<Owner>(*(field.*owners)[index]);
    ((*filled).*owners)[index] = copy;
    return copy;
  };
  const auto fill_limit = [&](Limits& limits, int control, double value) {
    limits[control] = value * unit_of(unit, static_cast<Control>(control));
  };

  for (int w = 0; w < std::ssize(field.wells); ++w) {
    if (!field.wells[w] || field.wells[w]->bound.empty()) continue;
    const auto well = own_copy(&FieldState::wells, w);
    for (const auto& [control, name] : well->bound) {
      const double value = target(name, w);
      if (control == bound_lift) {
        well->artificial_lift = value;
      } else if (value == 0 && control == bottom_hole_pressure) {
        well->limits[control] = default_pressure_limit(well->producer);
      } else if (value == 0 && control == tubing_head_pressure) {
        well->limits[control].reset();
      } else {
        fill_limit(well->limits, control, value);
      }
    }
  }
  for (int g = 0; g < std::ssize(field.groups); ++g) {
    const auto is_bound = [](const auto& targets) { return !targets.bound.empty(); };
    const Group* const given = field.groups[g].get();
    if (given == nullptr || !(is_bound(given->production) || std::ranges::any_of(given->injection, is_bound)))
      continue;
    const auto group = own_copy(&FieldState::groups, g);
    for (const auto& [control, name] : group->production.bound)
      fill_limit(group->production.limits, control, target(name, g));
    for (const Phase phase : {water, oil, gas}) {
      const std::array units{unit_of(unit, rate_control(phase)), unit.reservoir_rate(), 1.0, 1.0};
      GroupInjection& injection = group->injection[phase];
      for (const auto& [place, name] : injection.bound)
        injection.*injection_targets[place] = target(name, g) * units[place];
    }
  }
  return filled;
}

}  // namespace fluvia::reservoir
