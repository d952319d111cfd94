#include "reservoir/simulation/field_control.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "reservoir/field/network.hpp"
#include "reservoir/field/rehearsal.hpp"
#include "reservoir/wells/productivity.hpp"

namespace fluvia::reservoir {

FieldControl::FieldControl(const Case& model, const Cells& cells, Closures& closures, run::StateSet& state)
    : model_(model),
      cells_(cells),
      closures_(closures),
      timeline_(model),
      quantities_(model, state),
      watch_(state) {
  state.add_later("decisions", decisions_, {});
}

std::vector<DatedCommand> FieldControl::commands_of(const Decision& decision) const {
  if (decision.action >= 0)
    return {
        {.command = RunAction{.action = decision.action, .wells = decision.wells, .time = decision.time}}};
  return {{.command = ScaleWellIndex{.wells = model_.schedule.well_names.at(decision.wells.at(0)),
                                     .factor = decision.factor}}};
}

void FieldControl::decide(const Decision& decision, std::vector<IndexTerm> index_terms) {
  const Effects effects = apply_within_capacity(commands_of(decision));
  own_commands_.push_back({{decision.step, decision.time, commands_of(decision)}, std::move(index_terms)});
  decisions_.insert(decisions_.end(),
                    {1.0 * decision.step, decision.time, 1.0 * decision.programs_before,
                     1.0 * decision.action, decision.factor, static_cast<double>(decision.wells.size())});
  decisions_.insert(decisions_.end(), decision.wells.begin(), decision.wells.end());
  carry_out(effects, decision.time);
}

std::vector<FieldControl::Decision> FieldControl::stored_decisions() const {
  std::vector<Decision> all;
  for (std::size_t next = 0; next < decisions_.size();) {
    const auto number = [&] { return decisions_.at(next++); };
    const auto integer = [&] { return static_cast<int>(number()); };
    Decision decision{.step = integer(),
                      .time = number(),
                      .programs_before = integer(),
                      .action = integer(),
                      .factor = number()};
    for (int count = integer(); count > 0; --count) decision.wells.push_back(integer());
    all.push_back(std::move(decision));
  }
  return all;
}

// The effects of all these are in the checkpoint already.
void FieldControl::catch_up(std::span<const LateCommands> journal,
                            const std::function<bool(int, double)>& wanted) {
  const std::vector<Decision> decisions = stored_decisions();
  while (replayed_decisions_ < decisions.size() || programs_ < std::ssize(journal)) {
    const Decision* const own =
        replayed_decisions_ < decisions.size() ? &decisions[replayed_decisions_] : nullptr;
    const bool is_own =
        own != nullptr && (own->programs_before <= programs_ || programs_ == std::ssize(journal));
    const LateCommands next =
        is_own ? LateCommands{own->step, own->time, commands_of(*own)} : journal[programs_];
    if (!wanted(next.step, next.time)) return;
    while (timeline_.step() < next.step) past_.append(timeline_.advance());
    timeline_.apply(next.commands);
    quantities_.expect(next.commands);
    if (is_own) {
      ++replayed_decisions_;
    } else {
      ++programs_;
    }
  }
}

std::shared_ptr<const FieldState> FieldControl::replay(std::span<const LateCommands> journal, int step,
                                                       double time) {
  catch_up(journal, [&](int, double given) { return given < time; });
  while (timeline_.step() < step) past_.append(timeline_.advance());
  closures_.take_up(std::exchange(past_, {}));
  return state();
}

void FieldControl::resume(std::span<const LateCommands> journal) {
  quantities_.take_up();
  catch_up(journal, [&](int step, double) { return step < model_.schedule.step_count(); });
  past_ = {};
}

void FieldControl::begin_report_step(int step, double time) {
  if (timeline_.step() >= step) return;
  Effects effects = timeline_.advance();
  effects.notes.clear();  // The rehearsal has given them.
  carry_out(effects, time);
}

Effects FieldControl::apply_within_capacity(std::span<const DatedCommand> commands) {
  Timeline changed = timeline_;
  Effects effects = changed.apply(commands);
  if (const std::string lack = lack_of_capacity(model_, *changed.state()); !lack.empty()) {
    throw InputError(fmt::format(
        "the run is not set up for {}, which the deck never asks for; give it anywhere in the schedule",
        lack));
  }
  const Network checked(*changed.state(), model_.schedule);
  timeline_ = std::move(changed);
  return effects;
}

void FieldControl::apply(const std::vector<DatedCommand>& commands, double time) {
  const Effects effects = apply_within_capacity(commands);
  ++programs_;
  quantities_.expect(commands);
  carry_out(effects, time);
}

void FieldControl::carry_out(const Effects& effects, double time) {
  closures_.overrule(effects);
  quantities_.take(effects);
  events_.insert(events_.end(), effects.notes.begin(), effects.notes.end());
  const units::System& unit = model_.reporting.units;
  for (const auto& [index, wanted] : effects.productivities) {
    const Well& well = *state()->wells[index];
    std::vector<IndexTerm> terms = productivity_terms(cells_, well, closures_.open_connections(index, well));
    const double present = productivity_index(terms);
    if (present > 0) {
      decide({.step = timeline_.step(),
              .time = time,
              .programs_before = programs_,
              .factor = wanted * unit_of(unit, rate_control(well.phase)) / unit.pressure / present,
              .wells = {index}},
             std::move(terms));
    } else {
      events_.push_back(
          fmt::format("WELPI leaves well {} as it is: its phase cannot move in any open connection",
                      model_.schedule.well_names[index]));
    }
  }
}

void FieldControl::announce(const RunAction& run) {
  constexpr int most_announced = 20;
  const Action& action = state()->actions[run.action];
  if (action.runs >= most_announced) return;
  std::vector<std::string> names;
  for (const int well : run.wells) names.push_back(model_.schedule.well_names[well]);
  events_.push_back(fmt::format("action {} runs{}{}{}", action.definition->name, names.empty() ? "" : " for ",
                                join(names, ", "),
                                action.runs + 1 == most_announced ? "; its later runs are not listed" : ""));
}

void FieldControl::end_step(const Readings& now) {
  const std::shared_ptr<const FieldState> field = state();
  quantities_.update(field, now);
  for (const RunAction& run :
       watch_.due(*field, quantities_.evaluator(*field, now), now.time, now.step_length)) {
    announce(run);
    decide({.step = timeline_.step(),
            .time = now.time,
            .programs_before = programs_,
            .action = run.action,
            .wells = run.wells});
  }
}

}  // namespace fluvia::reservoir
