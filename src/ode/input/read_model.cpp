#include "ode/input/read_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/text.hpp"
#include "ode/input/constraints.hpp"
#include "ode/input/doses.hpp"
#include "ode/input/equation_lines.hpp"
#include "ode/input/named_values.hpp"
#include "ode/input/read_events.hpp"
#include "ode/input/read_inference.hpp"
#include "ode/input/recognise_rates.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using formats::TomlValue;

class ModelReader {
 public:
  ModelReader(const TomlValue& root, Case& result)
      : root_(root),
        result_(result),
        model_(result.model),
        scope_(*model_.graph),
        parameters_(equations_in(root["parameters"])),
        initial_(equations_in(root["initial"])) {}

  expr::Scope read() {
    read_text();
    collect_used_names();
    read_runs();
    if (is_text()) recognise_rates(text_, root_, model_.sweep, used_, result_.notes);
    if (text_.rates.empty() && text_.constraints.empty()) {
      throw InputError(
          {text_.files.empty() ? "equations" : text_.files[0].string()},
          "the model has no state; one needs a line \"dx = ...\" and a value for x in [initial]");
    }
    apply_clamps();
    scope_.bind("t", model_.time());
    for (const auto& [body, arguments] : text_.functions)
      scope_.define_function(body.name, arguments, body.formula, body.where);
    make_nudges();
    bind_states();
    bind_drivers();
    bind_parameters();
    for (const Equation& line : text_.definitions) {
      if (!is_given(line.name) || !is_constant(line)) define(line);
    }
    if (is_sbml()) define_starts();
    complete_states();
    complete_constraints();
    if (is_text()) scope_.check_definitions();
    read_events(text_.events, root_["events"], scope_, model_);
    add_doses();
    check_nudges();
    if (model_.states.empty()) model_.add_counter("none", 0);
    model_.terms = scope_.meanings();
    return std::move(scope_);
  }

 private:
  bool is_text() const { return text_.origin == formats::Equations::Origin::text; }
  bool is_sbml() const { return text_.origin == formats::Equations::Origin::sbml; }

  /// The case may give such a line another value.
  bool is_constant(const Equation& line) const {
    const auto calls_own = [&](const expr::Token& token) { return functions_.contains(token.text); };
    return names_in(line.formula, line.where).empty() &&
           std::ranges::none_of(expr::tokenize(line.formula, line.where), calls_own);
  }

  bool is_swept(const std::string& name) const { return model_.sweep.place_of(name).has_value(); }
  bool is_given(const std::string& name) const {
    return is_swept(name) || parameter_lines_.has(name) || root_["drivers"][name].exists();
  }

  Expr swept(const std::string& name) const { return model_.input(model_.sweep.place_of(name).value()); }

  /// The names that sensitivities are wanted by.
  void make_nudges() {
    const auto add = [&](const std::string& name, const Location& where) {
      if (!unused_nudges_.emplace(name, where).second) return;
      model_.nudges.push_back({name, model_.graph->variable(fmt::format("nudge[{}]", model_.nudges.size()))});
      scope_.bind(nudge_name(name), model_.nudges.back().formula);
    };
    const TomlValue section = root_["sensitivities"].allow_only({"by"});
    if (section && section["by"].items().empty()) section["by"].fail("must list parameters or states");
    for (const TomlValue& item : section["by"].items()) add(item.text(), item.location());
    if (result_.inference.kind != Inference::Kind::fit) return;
    for (const Unknown& unknown : result_.inference.unknowns) add(unknown.name, root_["fit"].location());
  }

  static std::string nudge_name(const std::string& name) { return name + ".its.nudge"; }

  Expr nudged(const std::string& name, Expr value) {
    return unused_nudges_.erase(name) > 0 ? value + scope_.get(nudge_name(name)) : value;
  }

  std::string nudged(const std::string& name, const std::string& formula) {
    return unused_nudges_.erase(name) > 0 ? fmt::format("({}\n) + {}", formula, nudge_name(name)) : formula;
  }

  void check_nudges() const {
    if (unused_nudges_.empty()) return;
    const auto& [name, where] = *unused_nudges_.begin();
    throw InputError(where, fmt::format("\"{}\" is no parameter, and no state with a rate{}", name,
                                        suggestion(name, sweepable_names())));
  }

  /// A named number stays a variable until `Dynamics::finished`, or a 0 / 0 that it causes would be folded to
  /// NaN.
  void define(const Equation& line) {
    if (!is_constant(line)) return scope_.define(line.name, nudged(line.name, line.formula), line.where);
    const Expr variable = model_.graph->variable(fmt::format("constant[{}]", model_.constants.size()));
    model_.constants.emplace_back(variable, scope_.parse(line.formula, line.where));
    scope_.bind(line.name, nudged(line.name, variable), line.where);
  }

  void read_text() {
    text_ = read_model_text(root_["model"]);
    result_.files.insert(result_.files.end(), text_.files.begin(), text_.files.end());
    result_.notes.insert(result_.notes.end(), text_.notes.begin(), text_.notes.end());
    model_.clock = read_clock(root_["time"], text_.time_unit);
    model_.time_unit = model_.clock.is_named ? model_.clock.unit : text_.time_unit;
    for (const formats::Function& function : text_.functions) functions_.insert(function.body.name);
  }

  /// The sweep, followed by what an inference varies, and by the paths of the noise.
  void read_runs() {
    const std::vector<std::string> known = sweepable_names();
    model_.sweep = read_sweep(root_["sweep"], known, result_.files, result_.notes);
    const TomlValue unknowns = inference_section(root_)["parameters"];
    for (const auto& [name, value] : named_values(unknowns)) {
      if (!std::ranges::binary_search(known, name))
        value.fail("is no parameter or state of the model" + suggestion(name, known));
      if (is_swept(name)) value.fail("is swept too");
      if (selectors_.contains(name))
        value.fail("picks a run's end or its rows of a table, so it must be swept");
      model_.sweep.add({name}, {.count = 1, .values = {0}}, value.location());
    }
    const TomlValue noise = root_["noise"].allow_only({"names", "paths", "seed"});
    if (!noise) return;
    if (noise["names"].items().empty()) noise["names"].fail("must list the noises that the rates use");
    const bool single = result_.precision == device::Precision::single;
    model_.noise = {
        .count = static_cast<int>(noise["names"].items().size()),
        .paths = noise["paths"].integer(1, single ? 1 << 24 : std::numeric_limits<int>::max(), 1),
        .seed = static_cast<unsigned>(noise["seed"].integer(0, std::numeric_limits<unsigned>::max(), 0))};
    std::string name = "path";
    while (std::ranges::binary_search(known, name) || EquationIndex(text_.definitions).has(name)) name += "_";
    model_.sweep.add({name}, {.count = model_.noise.paths, .to = static_cast<double>(model_.noise.paths - 1)},
                     noise.location());
  }

  /// A clamped name loses its rate or its definition, and follows the clamp's formula.
  void apply_clamps() {
    for (const Equation& clamp : equations_in(root_["clamps"])) {
      const auto is_clamped = [&](const Equation& line) { return line.name == clamp.name; };
      if (std::erase_if(text_.rates, is_clamped) + std::erase_if(text_.definitions, is_clamped) == 0) {
        throw InputError(clamp.where, fmt::format("the model has no state or variable \"{}\" to clamp{}",
                                                  clamp.name, suggestion(clamp.name, sweepable_names())));
      }
      if (is_swept(clamp.name))
        throw InputError(clamp.where, clamp.name + " is clamped and swept; sweep a name that its clamp uses");
      const auto first = std::ranges::find_if(text_.initial_values, is_clamped);
      if (is_sbml() && first != text_.initial_values.end())
        text_.definitions.push_back({clamp.name + formats::start_suffix, first->formula, first->where});
      text_.definitions.push_back(clamp);
      clamped_.insert(clamp.name);
    }
  }

  void collect_used_names() {
    const auto collect = [&](const std::vector<Equation>& lines) {
      for (const Equation& line : lines) used_.merge(names_in(line.formula, line.where));
    };
    for (const auto* lines : {&text_.rates, &text_.definitions, &text_.initial_values, &text_.constraints,
                              &parameters_, &initial_})
      collect(*lines);
    collect(equations_in(root_["clamps"]));
    for (const formats::Function& function : text_.functions) used_.merge(names_in(function));
    for (const formats::EventText& event : text_.events) {
      collect({event.condition});
      collect(event.resets);
    }
    std::vector<TomlValue> keys = {root_["time"]["end"], inference_section(root_)["by"]};
    for (const TomlValue& entry : root_["drivers"].entries()) {
      if (entry.is_table()) keys.push_back(entry["by"]);
    }
    for (const TomlValue& entry : root_["doses"].entries()) {
      keys.push_back(entry["by"]);
      if (entry["scale"]) used_.merge(names_in(entry["scale"].formula(), entry["scale"].location()));
    }
    for (const TomlValue& key : keys) {
      if (key.is_text()) selectors_.insert(key.text());
    }
    used_.insert(selectors_.begin(), selectors_.end());
    for (const TomlValue& event : root_["events"].items()) {
      used_.merge(names_in(event["when"].text(""), event["when"].location()));
      collect(equations_in(event["set"]));
    }
  }

  std::vector<std::string> sweepable_names() const {
    std::set<std::string> names = used_;
    for (const auto* lines : {&text_.rates, &initial_}) {
      for (const Equation& line : *lines) names.insert(line.name);
    }
    for (const Equation& line : text_.definitions) {
      if (is_constant(line)) names.insert(line.name);
      if (is_text() && line.name.starts_with('d')) names.insert(line.name.substr(1));
    }
    names.erase("t");
    std::erase_if(names, [](const std::string& name) { return name.ends_with(formats::start_suffix); });
    return {names.begin(), names.end()};
  }

  void bind_state(const Equation& line, State::Kind kind) {
    const Expr variable = model_.graph->variable(fmt::format("y[{}]", model_.states.size()));
    scope_.bind(line.name, variable, line.where);
    states_[line.name] = line.where;
    model_.states.push_back({.name = line.name, .variable = variable, .kind = kind});
  }

  void bind_states() {
    for (const Equation& rate : text_.rates) {
      bind_state(rate, State::Kind::differential);
      model_.states.back().rate_name = is_sbml() ? rate.name + formats::rate_suffix : "d" + rate.name;
      scope_.define(model_.states.back().rate_name, rate.formula, rate.where);
    }
    std::vector<std::string> unknowns;
    for (const auto* lines : {&text_.initial_values, &initial_}) {
      for (const Equation& line : *lines) {
        if (states_.contains(line.name) || clamped_.contains(line.name)) continue;
        if (text_.constraints.empty()) refuse_initial_value(line);
        bind_state(line, State::Kind::algebraic);
        unknowns.push_back(line.name);
      }
    }
    if (unknowns.size() == text_.constraints.size()) return;
    throw InputError(text_.constraints[0].where,
                     fmt::format("the constraints are {}, and the unknowns {}{}; each constraint needs a "
                                 "name that has a guess in [initial], and no rate",
                                 text_.constraints.size(), unknowns.size(),
                                 unknowns.empty() ? "" : " (" + join(unknowns, ", ") + ")"));
  }

  [[noreturn]] void refuse_initial_value(const Equation& line) const {
    std::vector<std::string> names;
    for (const State& state : model_.states) names.push_back(state.name);
    if (states_.contains(line.name + ".amount"))
      throw InputError(
          line.where,
          fmt::format("the compartment of {0} changes, so give \"{0}.amount\" the initial value", line.name));
    throw InputError(line.where,
                     fmt::format("\"{}\" has an initial value, but the model gives no rate for it{}",
                                 line.name, suggestion(line.name, names)));
  }

  void bind_drivers() {
    const DriverSources sources{model_.sweep, result_.files, result_.notes};
    for (const TomlValue& entry : root_["drivers"].entries()) {
      if (!used_.contains(entry.key())) {
        entry.fail("is used by no equation" + suggestion(entry.key(), {used_.begin(), used_.end()}));
      }
      const int origin = model_.driver_input(static_cast<int>(model_.drivers.size()));
      model_.drivers.push_back(read_driver(entry, model_.clock, sources));
      const Expr offset = model_.time() - model_.input(origin);
      Expr value = model_.input(origin + 4);
      for (int k = 3; k > 0; --k) value = value * offset + model_.input(origin + k);
      scope_.bind(entry.key(), value, entry.location());
    }
    for (const TomlValue& entry : root_["doses"].entries())
      model_.drivers.push_back(read_doses(entry, result_.start, model_.clock, sources));
    int count = 0;
    for (const TomlValue& item : root_["noise"]["names"].items()) {
      if (!used_.contains(item.text()))
        item.fail("is used by no equation" + suggestion(item.text(), {used_.begin(), used_.end()}));
      scope_.bind(item.text(), model_.input(model_.noise_input(count++)), item.location());
    }
  }

  void bind_parameters() {
    const EquationIndex definition_lines(text_.definitions);
    int suggestions_left = 10;  // Each looks through all names.
    for (const std::string& name : model_.sweep.names()) {
      if (!states_.contains(name)) scope_.bind(name, nudged(name, swept(name)), root_["sweep"].location());
    }
    for (const Equation& line : parameters_) {
      if (!is_swept(line.name)) define(line);
      if (used_.contains(line.name) || definition_lines.has(line.name)) continue;
      const std::string remark =
          fmt::format("no equation uses the parameter \"{}\"{}", line.name,
                      suggestions_left-- > 0 ? suggestion(line.name, sweepable_names()) : "");
      if (!is_text()) throw InputError(line.where, remark);
      result_.notes.push_back(line.where.text() + ": " + remark);
    }
  }

  /// The formula of a state's initial value. A swept one has none.
  const Equation& initial_line(const State& state, const EquationIndex& defaults) const {
    const Equation* line =
        initial_lines_.has(state.name) ? initial_lines_.find(state.name) : defaults.find(state.name);
    if (line == nullptr)
      throw InputError(states_.at(state.name),
                       fmt::format("the state \"{}\" has no value in [initial]", state.name));
    return *line;
  }

  /// In SBML, any value may follow from the states' initial ones.
  void define_starts() {
    scope_.bind(std::string("t") + formats::start_suffix, result_.start);
    const EquationIndex defaults(text_.initial_values);
    for (const State& state : model_.states) {
      const std::string name = state.name + formats::start_suffix;
      if (is_swept(state.name)) {
        scope_.bind(name, nudged(state.name, swept(state.name)));
        continue;
      }
      const Equation& line = initial_line(state, defaults);
      scope_.define(name, nudged(state.name, line.formula), line.where);
    }
  }

  Expr initial_value(const State& state, const EquationIndex& defaults) {
    if (is_sbml()) return scope_.get(state.name + formats::start_suffix);
    const auto given = [&](const Equation& line) { return scope_.parse(line.formula, line.where); };
    const Expr value = is_swept(state.name) ? swept(state.name) : given(initial_line(state, defaults));
    return state.kind == State::Kind::algebraic ? value : nudged(state.name, value);
  }

  void complete_states() {
    std::vector<Expr> rates;
    for (std::size_t i = 0; i < text_.rates.size(); ++i)
      rates.push_back(as_number(scope_.get(model_.states[i].rate_name)));
    rates = model_.finished(rates);
    for (std::size_t i = 0; i < rates.size(); ++i) model_.states[i].rate = rates[i];
    const EquationIndex defaults(text_.initial_values);
    std::set<int> state_ids;
    for (const State& state : model_.states) state_ids.insert(state.variable.id());
    for (State& state : model_.states) {
      state.initial = model_.finished(as_number(initial_value(state, defaults)));
      for (const Expr node : expr::nodes_of({state.initial})) {
        if (state_ids.contains(node.id()))
          throw InputError(initial_line(state, defaults).where,
                           "an initial value may use parameters, but no state");
      }
    }
  }

  void complete_constraints() {
    std::vector<Constraint> constraints;
    for (const Equation& line : text_.constraints) {
      const std::string name = fmt::format("constraint {}", constraints.size() + 1);
      scope_.define(name, line.formula, line.where);
      constraints.push_back({model_.finished(as_number(scope_.get(name))), name, line.where});
    }
    assign_constraints(constraints, model_);
  }

  /// An infusion adds to a state's rate. A bolus is an event, which fires when the table is ahead of a
  /// counter.
  void add_doses() {
    int driver = static_cast<int>(root_["drivers"].entries().size());
    for (const TomlValue& entry : root_["doses"].entries()) {
      const auto state = std::ranges::find(model_.states, entry.key(), &State::name);
      if (state == model_.states.end() || state->kind != State::Kind::differential)
        entry.fail("must be named after a state with a rate" + suggestion(entry.key(), sweepable_names()));
      const int first = model_.driver_input(driver++) - PieceColumn::origin;
      const Expr scale = model_.finished(
          scope_.parse(entry["scale"] ? entry["scale"].formula() : "1", entry["scale"].location()));
      const Expr dosed = state->variable;
      state->rate = state->rate + scale * model_.input(first + DoseColumn::infusion_rate);
      const Expr given = model_.add_counter(entry.key() + "_boluses", 0).variable;
      const Expr due = model_.input(first + DoseColumn::boluses);
      model_.events.push_back(
          {.name = entry.key() + "_bolus",
           .condition = given < due,
           .resets = {{dosed, dosed + scale * model_.input(first + DoseColumn::amount)}, {given, due}}});
    }
  }

  const TomlValue& root_;
  Case& result_;
  Dynamics& model_;
  expr::Scope scope_;
  std::vector<Equation> parameters_;
  std::vector<Equation> initial_;
  EquationIndex parameter_lines_{parameters_};
  EquationIndex initial_lines_{initial_};
  formats::Equations text_;
  std::set<std::string> functions_;
  std::set<std::string> clamped_;
  std::set<std::string> selectors_;  ///< The swept names that pick a run's end, or its rows of a table.
  std::map<std::string, Location> states_;
  std::map<std::string, Location> unused_nudges_;
  std::set<std::string> used_;
};

}  // namespace

expr::Scope read_model(const TomlValue& root, Case& result) { return ModelReader(root, result).read(); }

}  // namespace fluvia::ode
