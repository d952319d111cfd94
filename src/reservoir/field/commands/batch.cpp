#include "reservoir/field/commands/batch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {
namespace {

template <class IsDefined>
std::vector<std::string> defined_names(const std::vector<std::string>& names, const IsDefined& is_defined) {
  std::vector<std::string> defined;
  for (int index = 0; index < std::ssize(names); ++index) {
    if (is_defined(index)) defined.push_back(names[index]);
  }
  return defined;
}

}  // namespace

void Batch::apply(const DatedCommand& command) {
  origin_ = &command.origin;
  std::visit([this](const auto& each) { act(*this, each); }, command.command);
}

void Batch::settle() {
  for (auto& [index, edit] : edits_) {
    origin_ = edit.origin;
    state.wells[index] = std::make_shared<const Well>(settle_well(*this, edit.well));
    state.definitions[index] = std::make_shared<const WellDefinition>(std::move(edit.well));
  }
  edits_.clear();
}

void Batch::require_quantities(const BoundTargets& bound, char letter) const {
  for (const auto& [target, name] : bound) {
    if (name[0] != 'F' && name[0] != letter)
      fail(fmt::format("{} cannot be this target, which needs a quantity that starts with FU or {}U", name,
                       letter));
    if (!model.schedule.quantity_units.contains(name) &&
        std::ranges::count(state.quantities, name, &UserQuantity::name) == 0)
      fail(fmt::format("no UDQ defines {}", name));
  }
}

std::vector<int> Batch::select_wells(const std::string& pattern) {
  if (pattern == "?" && matching_wells) return *matching_wells;
  const Schedule& schedule = model.schedule;
  const auto named = schedule.well_numbers.find(pattern);
  if (named != schedule.well_numbers.end() && has_well(named->second)) return {named->second};
  if (const auto list = state.well_lists.find(pattern); list != state.well_lists.end()) return list->second;
  if (!is_pattern(pattern)) {
    const auto known = defined_names(schedule.well_names, [&](int index) { return has_well(index); });
    fail(fmt::format("WELSPECS has defined no well \"{}\"{}", pattern, suggestion(pattern, known)));
  }
  // A backslash tells a pattern that starts with * from a list.
  const std::string wildcards = pattern.starts_with('\\') ? pattern.substr(1) : pattern;
  std::vector<int> selected;
  for (int index = 0; index < std::ssize(schedule.well_names); ++index) {
    if (has_well(index) && matches(wildcards, schedule.well_names[index])) selected.push_back(index);
  }
  if (selected.empty()) {
    effects.notes.push_back(
        fmt::format("{}: {}: no well fits \"{}\"", origin_->where.text(), origin_->subject, pattern));
  }
  return selected;
}

WellDefinition& Batch::well(int index) {
  const auto [entry, is_first] = edits_.try_emplace(index);
  Edit& edit = entry->second;
  if (is_first && state.definitions[index]) edit.well = *state.definitions[index];
  edit.well.index = index;
  edit.origin = origin_;
  return edit.well;
}

std::vector<WellDefinition*> Batch::wells(const std::string& pattern) {
  std::vector<WellDefinition*> selected;
  for (const int index : select_wells(pattern)) selected.push_back(&well(index));
  return selected;
}

void Batch::set_status(WellDefinition& well, WellStatus status) {
  well.status = status;
  effects.well_statuses.push_back(well.index);
}

void Batch::set_status(const WellDefinition& well, Perforation& perforation, bool open) {
  perforation.open = open;
  effects.connection_statuses.push_back({.well = well.index, .cell = perforation.cell});
}

int Batch::define_group(const std::string& name) {
  const std::vector<std::string>& names = model.schedule.group_names;
  const auto index = std::ranges::find(names, name) - names.begin();
  if (index == std::ssize(names))
    fail(fmt::format("the run has no room for a group \"{}\", which the schedule never names", name));
  if (!state.groups[index]) state.groups[index] = std::make_shared<const Group>(Group{.parent = 0});
  return static_cast<int>(index);
}

int Batch::find_group(const std::string& name) const {
  const std::vector<std::string>& names = model.schedule.group_names;
  const auto index = std::ranges::find(names, name) - names.begin();
  if (index < std::ssize(names) && state.groups[index]) return static_cast<int>(index);
  const auto known = defined_names(names, [&](int other) { return state.groups[other] != nullptr; });
  fail(fmt::format("there is no group \"{}\"{}", name, suggestion(name, known)));
}

Group& Batch::group(int index) {
  const auto copy = std::make_shared<Group>(*state.groups[index]);
  state.groups[index] = copy;
  return *copy;
}

std::vector<int> Batch::select_groups(const std::string& pattern) const {
  if (!is_pattern(pattern)) return {find_group(pattern)};
  std::vector<int> selected;
  for (int index = 1; index < std::ssize(state.groups); ++index) {
    if (state.groups[index] && matches(pattern, model.schedule.group_names[index])) selected.push_back(index);
  }
  if (selected.empty()) fail(fmt::format("no group fits \"{}\"", pattern));
  return selected;
}

std::vector<Group*> Batch::groups(const std::string& pattern) {
  std::vector<Group*> selected;
  for (const int index : select_groups(pattern)) selected.push_back(&group(index));
  return selected;
}

}  // namespace fluvia::reservoir
