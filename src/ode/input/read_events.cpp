#include "ode/input/read_events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ode/input/equation_lines.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using formats::TomlValue;

Event event_of(const formats::EventText& text, expr::Scope& scope, const Dynamics& model) {
  const auto formula = [&](const Equation& line) {
    return model.finished(scope.parse(line.formula, line.where));
  };
  Event event{.name = text.condition.name,
              .condition = formula(text.condition),
              .fires_at_start = text.fires_at_start,
              .persists = text.persists,
              .reads_state_at_trigger = text.reads_state_at_trigger};
  for (const Equation& line : text.resets) {
    const auto state = std::ranges::find(model.states, line.name, &State::name);
    if (state == model.states.end())
      throw InputError(line.where,
                       fmt::format("an event can set only states, and \"{}\" is none", line.name));
    event.resets.emplace_back(state->variable, as_number(formula(line)));
  }
  return event;
}

void require_inequality(Expr condition, const TomlValue& entry) {
  const bool compares = gives_truth(condition.op()) || condition.value();
  const auto exact = [](Expr node) {
    const auto whole = [](Expr side) { return side.op() == expr::Op::floor || side.op() == expr::Op::ceil; };
    return node.op() == expr::Op::equal && !whole(node.operand(0)) && !whole(node.operand(1));
  };
  if (!compares || exact(condition)) entry["when"].fail("must be an inequality, such as \"x < 0\"");
}

}  // namespace

void read_events(const std::vector<formats::EventText>& own, const TomlValue& entries, expr::Scope& scope,
                 Dynamics& model) {
  for (const formats::EventText& text : own) {
    Event& event = model.events.emplace_back(event_of(text, scope, model));
    event.condition = as_condition(event.condition);
  }
  int count = 0;
  for (const TomlValue& entry : entries.items()) {
    entry.allow_only({"name", "when", "stop", "set"});
    const std::string name = entry["name"].text(fmt::format("event{}", ++count));
    if (name.empty() || name.find('/') != std::string::npos ||
        std::ranges::count(model.events, name, &Event::name) > 0)
      entry["name"].fail("must be unlike every other event's, and hold no slash");
    const formats::EventText text{.condition = {name, entry["when"].text(), entry["when"].text_location()},
                                  .resets = equations_in(entry["set"])};
    Event& event = model.events.emplace_back(event_of(text, scope, model));
    event.stops = entry["stop"].boolean(false);
    require_inequality(event.condition, entry);
  }
}

}  // namespace fluvia::ode
