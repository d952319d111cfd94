#include "ode/input/read_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/text.hpp"
#include "formats/cellml.hpp"
#include "formats/equations.hpp"
#include "ode/input/named_values.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using formats::Equation;
using formats::TomlValue;

std::set<std::string> names_in(const std::string& formula, const Location& where) {
  std::set<std::string> names;
  const auto tokens = expr::tokenize(formula, where);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].kind == expr::Token::Kind::name && tokens[i + 1].text != "(") names.insert(tokens[i].text);
  }
  return names;
}

/// Whether `name` stands alone on one side of a subtraction in the line.
bool is_difference(const Equation& line, const std::string& name) {
  std::vector<std::string> words = {"(", "("};
  for (const expr::Token& token : expr::tokenize(line.formula, line.where)) words.push_back(token.text);
  words.back() = ")";
  for (std::size_t i = 2; i + 1 < words.size(); ++i) {
    const bool minuend = words[i - 1] == "(" && words[i + 1] == "-";
    const bool subtrahend = words[i - 1] == "-" && words[i - 2] != "(" && words[i + 1] == ")";
    if (words[i] == name && (minuend || subtrahend)) return true;
  }
  return false;
}

std::vector<Equation> equations_in(const TomlValue& table) {
  std::vector<Equation> equations;
  for (const auto& [name, value] : named_values(table)) {
    equations.push_back({name, value.formula(), value.is_text() ? value.text_location() : value.location()});
  }
  return equations;
}

/// The first of some equations with each name. They must not move while it is in use.
class EquationIndex {
 public:
  explicit EquationIndex(const std::vector<Equation>& equations) {
    for (const Equation& line : equations) lines_.emplace(line.name, &line);
  }

  bool has(const std::string& name) const { return lines_.contains(name); }
  const Equation* find(const std::string& name) const { return has(name) ? lines_.at(name) : nullptr; }

 private:
  std::unordered_map<std::string, const Equation*> lines_;
};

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
    model_.sweep = read_sweep(root_["sweep"], sweepable_names(), result_.files, result_.notes);
    if (!cellml_) recognise_rates();
    if (text_.rates.empty()) {
      throw InputError(
          {text_.files.empty() ? "equations" : text_.files[0].string()},
          "the model has no state; one needs a line \"dx = ...\" and a value for x in [initial]");
    }
    scope_.bind("t", model_.time());
    bind_states();
    bind_drivers();
    bind_parameters();
    for (const Equation& line : text_.definitions) {
      if (!is_constant(line) || !is_given(line.name)) define(line);
    }
    complete_states();
    if (!cellml_) scope_.check_definitions();
    for (const TomlValue& entry : root_["events"].items()) model_.events.push_back(read_event(entry));
    model_.terms = scope_.meanings();
    return std::move(scope_);
  }

 private:
  /// The case may give such a line another value.
  static bool is_constant(const Equation& line) { return names_in(line.formula, line.where).empty(); }

  bool is_swept(const std::string& name) const { return model_.sweep.place_of(name).has_value(); }
  bool is_given(const std::string& name) const {
    return is_swept(name) || parameter_lines_.has(name) || root_["drivers"][name].exists();
  }

  Expr swept(const std::string& name) const { return model_.input(model_.sweep.place_of(name).value()); }

  /// A named number stays a variable until `Dynamics::finished`, or a 0 / 0 that it causes would be folded to
  /// NaN.
  void define(const Equation& line) {
    if (!is_constant(line)) return scope_.define(line.name, line.formula, line.where);
    const Expr variable = model_.graph->variable(fmt::format("constant[{}]", model_.constants.size()));
    model_.constants.emplace_back(variable, scope_.parse(line.formula, line.where));
    scope_.bind(line.name, variable, line.where);
  }

  void read_text() {
    const TomlValue section = root_["model"].allow_only({"equations", "text", "cellml"});
    if (section.entries().size() != 1) section.fail("needs one of equations, text and cellml");
    cellml_ = section["cellml"].exists();
    if (cellml_) {
      text_ = formats::read_cellml(section["cellml"].path());
    } else if (section["text"]) {
      text_ = formats::parse_equations(section["text"].text(), "equations");
    } else {
      text_ = formats::read_equations(section["equations"].path());
    }
    result_.files.insert(result_.files.end(), text_.files.begin(), text_.files.end());
  }

  void collect_used_names() {
    const auto collect = [&](const std::vector<Equation>& lines) {
      for (const Equation& line : lines) used_.merge(names_in(line.formula, line.where));
    };
    for (const auto* lines : {&text_.rates, &text_.definitions, &parameters_, &initial_}) collect(*lines);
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
      if (!cellml_ && line.name.starts_with('d')) names.insert(line.name.substr(1));
    }
    names.erase("t");
    return {names.begin(), names.end()};
  }

  /// The names that the lines which could be rates use, or an event's condition, directly or by a definition.
  /// A line's use of its own name does not count.
  std::set<std::string> driving_names() const {
    std::set<std::string> reached;
    std::vector<std::string> pending;
    const auto reach = [&](const Equation& line) {
      for (const std::string& name : names_in(line.formula, line.where)) {
        if (name != line.name && reached.insert(name).second) pending.push_back(name);
      }
    };
    std::ranges::for_each(text_.rates, reach);
    for (const Equation& line : text_.definitions) {
      const std::string state = line.name.substr(1);
      if (line.name.starts_with('d') && (is_swept(state) || initial_lines_.has(state))) reach(line);
    }
    for (const TomlValue& event : root_["events"].items())
      reach({"", event["when"].text(""), event["when"].location()});
    const EquationIndex definition_lines(text_.definitions);
    while (!pending.empty()) {
      const Equation* line = definition_lines.find(pending.back());
      pending.pop_back();
      if (line != nullptr) reach(*line);
    }
    return reached;
  }

  /// Decides on a line `dT = ...` whose `T` is only swept, and so could be a state or a parameter. A rate is
  /// there for its own sake, whereas a difference such as `T - 20` is there to be used.
  bool is_rate_of_swept(const Equation& line) {
    if (!driving_) driving_ = driving_names();
    if (!driving_->contains(line.name)) return true;
    const std::string name = line.name.substr(1);
    const std::string remedy =
        fmt::format("for a rate, write {}' or give {} a value in [initial]", name, name);
    if (!is_difference(line, name)) {
      throw InputError(line.where,
                       fmt::format("{} may be the rate of the swept {}, or a quantity of its own; {}, "
                                   "and otherwise give it one in [parameters]",
                                   line.name, name, remedy));
    }
    result_.notes.push_back(fmt::format("{}: {} is taken for a difference, and {} for a parameter; {}",
                                        line.where.text(), line.name, name, remedy));
    return false;
  }

  /// `dx` is a rate if `x` has an initial value, or is used and has no other meaning. So `delta` is none.
  void recognise_rates() {
    std::vector<Equation> others;
    std::set<std::string> defined;
    for (const Equation& line : text_.definitions) defined.insert(line.name);
    for (const Equation& line : text_.definitions) {
      const std::string state = line.name.substr(1);
      const bool free = state != "t" && !is_given(state) && !defined.contains(state);
      const bool has_start =
          initial_lines_.has(state) || (is_swept(state) && !parameter_lines_.has(state) &&
                                        line.name.starts_with('d') && is_rate_of_swept(line));
      if (line.name.starts_with('d') && (has_start || (free && used_.contains(state)))) {
        text_.rates.push_back({state, line.formula, line.where});
        continue;
      }
      others.push_back(line);
      if (!line.name.starts_with('d') || state.empty() || state == "t" || used_.contains(line.name)) continue;
      if (parameter_lines_.has(state)) {
        throw InputError(
            line.where,
            fmt::format("{} is a rate, so {} belongs in [initial], not in [parameters]", line.name, state));
      }
      result_.notes.push_back(fmt::format("{}: {} is taken for an observable, since [initial] has no \"{}\"",
                                          line.where.text(), line.name, state));
    }
    text_.definitions = std::move(others);
    std::ranges::stable_sort(text_.rates, {}, [](const Equation& line) { return line.where.line; });
  }

  void bind_states() {
    std::vector<std::string> names;
    for (const Equation& rate : text_.rates) {
      const Expr variable = model_.graph->variable(fmt::format("y[{}]", names.size()));
      scope_.bind(rate.name, variable, rate.where);
      scope_.define("d" + rate.name, rate.formula, rate.where);
      model_.states.push_back({rate.name, variable});
      names.push_back(rate.name);
    }
    const EquationIndex rate_lines(text_.rates);
    for (const Equation& line : initial_) {
      if (rate_lines.has(line.name)) continue;
      throw InputError(line.where,
                       fmt::format("\"{}\" has an initial value, but the model gives no rate for it{}",
                                   line.name, suggestion(line.name, names)));
    }
  }

  void bind_drivers() {
    DriverClock clock = read_clock(root_["time"]);
    for (const TomlValue& entry : root_["drivers"].entries()) {
      if (!used_.contains(entry.key())) {
        entry.fail("is used by no equation" + suggestion(entry.key(), {used_.begin(), used_.end()}));
      }
      const int origin = model_.driver_input(static_cast<int>(model_.drivers.size()));
      model_.drivers.push_back(read_driver(entry, clock, {result_.files, result_.notes}));
      const Expr offset = model_.time() - model_.input(origin);
      Expr value = model_.input(origin + 4);
      for (int k = 3; k > 0; --k) value = value * offset + model_.input(origin + k);
      scope_.bind(entry.key(), value, entry.location());
    }
  }

  void bind_parameters() {
    const EquationIndex rate_lines(text_.rates);
    const EquationIndex definition_lines(text_.definitions);
    int suggestions_left = 10;  // Each looks through all names.
    for (const std::string& name : model_.sweep.names()) {
      if (!rate_lines.has(name)) scope_.bind(name, swept(name), root_["sweep"].location());
    }
    for (const Equation& line : parameters_) {
      if (!is_swept(line.name)) define(line);
      if (used_.contains(line.name) || definition_lines.has(line.name)) continue;
      const std::string remark =
          fmt::format("no equation uses the parameter \"{}\"{}", line.name,
                      suggestions_left-- > 0 ? suggestion(line.name, sweepable_names()) : "");
      if (cellml_) throw InputError(line.where, remark);
      result_.notes.push_back(line.where.text() + ": " + remark);
    }
  }

  void complete_states() {
    std::vector<Expr> rates;
    for (const State& state : model_.states) rates.push_back(as_number(scope_.get("d" + state.name)));
    rates = model_.finished(rates);
    auto rate = rates.begin();
    const EquationIndex rate_lines(text_.rates);
    const EquationIndex default_lines(text_.initial_values);
    std::set<int> state_ids;
    for (const State& state : model_.states) state_ids.insert(state.variable.id());
    for (State& state : model_.states) {
      state.rate = *rate++;
      if (is_swept(state.name)) {
        state.initial = swept(state.name);
        continue;
      }
      const Equation* line = initial_lines_.find(state.name);
      if (line == nullptr) line = default_lines.find(state.name);
      if (line == nullptr) {
        throw InputError(rate_lines.find(state.name)->where,
                         fmt::format("the state \"{}\" has no value in [initial]", state.name));
      }
      state.initial = model_.finished(scope_.parse(line->formula, line->where));
      for (const Expr node : expr::nodes_of({state.initial})) {
        if (state_ids.contains(node.id())) {
          throw InputError(line->where, "an initial value may use parameters, but no state");
        }
      }
    }
  }

  Event read_event(const TomlValue& entry) {
    entry.allow_only({"name", "when", "stop", "set"});
    const std::string condition = entry["when"].text();
    Event event{.name = entry["name"].text(fmt::format("event{}", model_.events.size() + 1)),
                .condition = model_.finished(scope_.parse(condition, entry["when"].text_location())),
                .stops = entry["stop"].boolean(false)};
    if (event.name.empty() || event.name.find('/') != std::string::npos ||
        std::ranges::count(model_.events, event.name, &Event::name) > 0) {
      entry["name"].fail("must be unlike every other event's, and hold no slash");
    }
    const bool compares = gives_truth(event.condition.op()) || event.condition.value();
    const auto exact = [](Expr node) {
      const auto whole = [](Expr side) {
        return side.op() == expr::Op::floor || side.op() == expr::Op::ceil;
      };
      return node.op() == expr::Op::equal && !whole(node.operand(0)) && !whole(node.operand(1));
    };
    if (!compares || exact(event.condition)) entry["when"].fail("must be an inequality, such as \"x < 0\"");
    for (const Equation& line : equations_in(entry["set"])) {
      const auto state = std::ranges::find(model_.states, line.name, &State::name);
      if (state == model_.states.end()) {
        throw InputError(line.where,
                         fmt::format("an event can set only states, and \"{}\" is none", line.name));
      }
      event.resets.emplace_back(state->variable, model_.finished(scope_.parse(line.formula, line.where)));
    }
    return event;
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
  bool cellml_ = false;
  std::set<std::string> used_;
  std::optional<std::set<std::string>> driving_;
};

}  // namespace

expr::Scope read_model(const TomlValue& root, Case& result) { return ModelReader(root, result).read(); }

}  // namespace fluvia::ode
