#include "formats/sbml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "formats/sbml/symbols.hpp"
#include "formats/xml/mathml.hpp"

namespace fluvia::formats::sbml {
namespace {

using xml::attribute;
using xml::element;
using xml::elements;
using xml::tag_of;
using Kind = Symbol::Kind;

/// Most formulas are needed twice: for the run, and for the initial values, which may depend on each other.
/// So they are written with this mark after each name, and `at_any_time` or `at_the_start` resolves it.
constexpr char moment = '@';

std::string with_suffix(const std::string& formula, std::string_view suffix) {
  std::string text;
  for (const char letter : formula) text += letter == moment ? suffix : std::string_view(&letter, 1);
  return text;
}
std::string at_any_time(const std::string& formula) { return with_suffix(formula, ""); }
std::string at_the_start(const std::string& formula) { return with_suffix(formula, start_suffix); }
std::string marked(const std::string& name) { return name + moment; }

bool is_pointlike(const Symbol& compartment) {
  return parse_number(attribute(compartment.node, "spatialDimensions")) == 0.0 &&
         attribute(compartment.node, "size").empty() && compartment.initial_assignment.empty() &&
         !compartment.varies();
}

/// Whether the id of a species means its concentration.
bool is_concentration(const Symbol& symbol) {
  return symbol.kind == Kind::species && !is_true(symbol.node, "hasOnlySubstanceUnits") &&
         !is_pointlike(*symbol.compartment);
}

/// Whether a concentration is carried as an amount, because that is what stays when its compartment changes.
bool is_carried_as_amount(const Symbol& symbol) {
  if (!is_concentration(symbol) || symbol.is_derived() || !symbol.compartment->varies()) return false;
  return symbol.rate_rule.empty() || !symbol.compartment->is_derived();
}

/// The name of the state or the constant that holds a symbol's value.
std::string carrier_of(const Symbol& symbol) {
  return symbol.name + (is_carried_as_amount(symbol) ? ".amount" : "");
}

class ModelTranslator {
 public:
  ModelTranslator(const xml::File& file, pugi::xml_node model)
      : file_(file), model_(model), symbols_(file, model) {}

  Equations read() {
    equations_.files = {file_.path()};
    equations_.time_unit = time_unit();
    for (const pugi::xml_node node : listed(model_, "listOfFunctionDefinitions")) read_function(node);
    for (const Symbol* symbol : symbols_.all()) read_symbol(*symbol);
    for (const pugi::xml_node rule : symbols_.algebraic_rules())
      equations_.constraints.push_back({"", at_any_time(formula(rule)), file_.location(rule)});
    for (const pugi::xml_node event : listed(model_, "listOfEvents")) read_event(event);
    if (equations_.rates.empty()) add_state("time.elapsed", "1", "0", model_);
    if (!listed(model_, "listOfConstraints").empty())
      equations_.notes.push_back(file_.path().string() +
                                 ": the model's <constraint> elements are not checked");
    return std::move(equations_);
  }

 private:
  std::string time_unit() const {
    const bool is_level_2 = attribute(file_.root(), "level") == "2";
    const std::string id = is_level_2 ? "time" : attribute(model_, "timeUnits");
    for (const pugi::xml_node definition : listed(model_, "listOfUnitDefinitions")) {
      const auto units = listed(definition, "listOfUnits");
      if (attribute(definition, "id") != id || units.size() != 1) continue;
      if (attribute(units[0], "kind") != "second") return attribute(units[0], "kind");
      const auto number = [&](const char* key, const char* fallback) {
        return file_.number(units[0], attribute(units[0], key, fallback));
      };
      return time_unit_name(number("multiplier", "1") * std::pow(10.0, number("scale", "0")));
    }
    return is_level_2 || id == "second" ? time_unit_name(1) : id;
  }

  /// An attribute's number as a formula.
  std::string number(pugi::xml_node node, const char* key) const {
    const std::string text = attribute(node, key);
    if (text == "INF" || text == "-INF") return text == "INF" ? "exp(1000)" : "(-exp(1000))";
    return text == "NaN" ? "sqrt(-1)" : fmt::format("({})", file_.number(node, text));
  }

  std::string checked_id(pugi::xml_node node, const std::string& id) const {
    if (!is_id(id)) file_.fail(node, fmt::format("\"{}\" is no id, which has letters, digits and _", id));
    return id;
  }

  /// `locals` are the ids that hide the model's, with their formulas.
  std::string translate(pugi::xml_node math, const std::map<std::string, std::string>& locals) const {
    const auto name = [&](pugi::xml_node node) {
      if (tag_of(node) != "ci") return special_symbol(node, locals);
      const std::string id(trim(node.child_value()));
      return locals.contains(id) ? locals.at(id) : marked(symbols_.at(id, node).name);
    };
    const auto function = [&](pugi::xml_node node) {
      return "function." + checked_id(node, std::string(trim(node.child_value())));
    };
    return xml::formula_of(file_, math, {name, function});
  }

  std::string formula(pugi::xml_node holder, const std::map<std::string, std::string>& locals = {}) const {
    if (math_of(holder).empty()) file_.fail(holder, fmt::format("<{}> holds no mathematics", tag_of(holder)));
    return translate(math_of(holder), locals);
  }

  std::string special_symbol(pugi::xml_node node, const std::map<std::string, std::string>& locals) const {
    if (xml::is_derivative(node)) file_.fail(node, "SBML has no <diff>; write a rate rule");
    const auto parts = elements(node);
    const std::string address = attribute(tag_of(node) == "apply" ? parts.at(0) : node, "definitionURL");
    const std::string meaning = address.substr(address.rfind('/') + 1);
    if (meaning == "time") return marked("t");
    if (meaning == "avogadro") return "6.02214179e23";  // The value that level 3 prescribes.
    if (meaning != "rateOf") file_.fail(node, fmt::format("the symbol \"{}\" is not supported", meaning));
    if (parts.size() != 2 || tag_of(parts[1]) != "ci") file_.fail(node, "rateOf takes one id");
    const std::string id(trim(parts[1].child_value()));
    if (!locals.contains(id)) return rate_of(symbols_.at(id, node), node);
    if (locals.at(id).starts_with("argument."))
      file_.fail(node, "rateOf is not supported on a function's argument");
    return "0";
  }

  std::string rate_of(const Symbol& symbol, pugi::xml_node user) const {
    if (symbol.is_derived())
      file_.fail(user, fmt::format("the rate of {} is not known, since a rule gives its value", symbol.name));
    std::string rate = symbol.is_state() ? marked(carrier_of(symbol) + rate_suffix) : "0";
    if (!is_carried_as_amount(symbol)) return rate;
    return fmt::format("(({} - {} * {}) / {})", rate, marked(symbol.name), rate_of(*symbol.compartment, user),
                       marked(symbol.compartment->name));
  }

  void read_function(pugi::xml_node node) {
    const pugi::xml_node lambda = xml::without_semantics(math_of(node));
    if (lambda.empty()) return;
    Function function{{"function." + checked_id(node, attribute(node, "id")), "", file_.location(node)}};
    std::map<std::string, std::string> arguments;
    for (const pugi::xml_node variable : elements(lambda, "bvar")) {
      const std::string id = checked_id(variable, std::string(trim(element(variable, "ci").child_value())));
      function.arguments.push_back(arguments[id] = "argument." + id);
    }
    if (elements(lambda).size() != function.arguments.size() + 1)
      file_.fail(node, "a function needs a <lambda> with one expression");
    function.body.formula = at_any_time(translate(elements(lambda).back(), arguments));
    equations_.functions.push_back(std::move(function));
  }

  void define_at_start(const std::string& name, const std::string& formula, pugi::xml_node node) {
    equations_.definitions.push_back({name + start_suffix, at_the_start(formula), file_.location(node)});
  }

  void define(const std::string& name, const std::string& formula, pugi::xml_node node) {
    equations_.definitions.push_back({name, at_any_time(formula), file_.location(node)});
    define_at_start(name, formula, node);
  }

  void add_constant(const std::string& name, const std::string& value, pugi::xml_node node) {
    equations_.definitions.push_back({name, at_the_start(value), file_.location(node)});
    define_at_start(name, name, node);
  }

  void add_state(const std::string& name, const std::string& rate, const std::string& value,
                 pugi::xml_node node) {
    equations_.rates.push_back({name, at_any_time(rate), file_.location(node)});
    define_at_start(name + rate_suffix, rate, node);
    if (!value.empty())
      equations_.initial_values.push_back({name, at_the_start(value), file_.location(node)});
  }

  /// That of the symbol's carrier. It is empty if the model gives none.
  std::string initial_value(const Symbol& symbol) const {
    const pugi::xml_node node = symbol.node;
    const auto given = [&](const char* key) { return attribute(node, key).empty() ? "" : number(node, key); };
    const bool is_assigned = !symbol.initial_assignment.empty();
    std::string value = is_assigned ? formula(symbol.initial_assignment) : "";
    if (symbol.kind != Kind::species) {
      if (is_assigned) return value;
      if (symbol.kind == Kind::stoichiometry) return plain_stoichiometry(node);
      if (symbol.kind == Kind::parameter) return given("value");
      return is_pointlike(symbol) ? "1" : given("size");
    }
    const bool gives_amount = is_assigned ? !is_concentration(symbol) : !given("initialAmount").empty();
    if (!is_assigned) value = given(gives_amount ? "initialAmount" : "initialConcentration");
    const bool needs_amount = !is_concentration(symbol) || is_carried_as_amount(symbol);
    if (value.empty() || gives_amount == needs_amount) return value;
    return fmt::format("{} {} {}", value, needs_amount ? '*' : '/', marked(symbol.compartment->name));
  }

  std::string plain_stoichiometry(pugi::xml_node reference) const {
    return attribute(reference, "stoichiometry").empty() ? "1" : number(reference, "stoichiometry");
  }

  std::string stoichiometry(pugi::xml_node reference) const {
    if (const std::string id = attribute(reference, "id"); !id.empty())
      return marked(symbols_.at(id, reference).name);
    const pugi::xml_node math = element(reference, "stoichiometryMath");
    return math.empty() ? plain_stoichiometry(reference) : formula(math);
  }

  /// The rate of the symbol's carrier.
  std::string rate(const Symbol& symbol) const {
    if (!symbol.rate_rule.empty()) {
      if (!is_carried_as_amount(symbol)) return formula(symbol.rate_rule);
      return fmt::format("{} * {} + {} * {}", formula(symbol.rate_rule), marked(symbol.compartment->name),
                         marked(symbol.name), rate_of(*symbol.compartment, symbol.rate_rule));
    }
    if (symbol.reactions.empty()) return "0";
    std::string sum;
    for (const auto& [reaction, reference, is_product] : symbol.reactions)
      sum += fmt::format(" {} {} * {}", is_product ? '+' : '-', stoichiometry(reference),
                         marked(reaction->name));
    std::string text = "(" + sum + ")";
    const std::string factor =
        attribute(symbol.node, "conversionFactor", attribute(model_, "conversionFactor"));
    if (!factor.empty()) text += " * " + marked(symbols_.at(factor, symbol.node).name);
    if (is_concentration(symbol) && !is_carried_as_amount(symbol))
      text += " / " + marked(symbol.compartment->name);
    return text;
  }

  std::map<std::string, std::string> read_local_parameters(const Symbol& reaction) {
    std::map<std::string, std::string> locals;
    for (const char* list : {"listOfParameters", "listOfLocalParameters"}) {
      for (const pugi::xml_node node : listed(reaction.assignment, list)) {
        const std::string id = checked_id(node, attribute(node, "id"));
        locals[id] = reaction.name + "." + id;
        if (!attribute(node, "value").empty()) add_constant(locals[id], number(node, "value"), node);
      }
    }
    return locals;
  }

  void read_symbol(const Symbol& symbol) {
    if (symbol.kind == Kind::species) define_views(symbol);
    if (symbol.kind == Kind::reaction)
      return define(symbol.name, formula(symbol.assignment, read_local_parameters(symbol)), symbol.node);
    if (!symbol.assignment.empty()) return define(symbol.name, formula(symbol.assignment), symbol.assignment);
    const std::string value = initial_value(symbol);
    if (symbol.is_algebraic) {
      equations_.initial_values.push_back(
          {symbol.name, value.empty() ? "1" : at_the_start(value), file_.location(symbol.node)});
    } else if (symbol.is_state()) {
      add_state(carrier_of(symbol), rate(symbol), value, symbol.node);
    } else if (value.empty()) {
      define_at_start(carrier_of(symbol), carrier_of(symbol), symbol.node);  // The case may give the value.
    } else {
      add_constant(carrier_of(symbol), value, symbol.node);
    }
  }

  void define_views(const Symbol& species) {
    const std::string& name = species.name;
    const std::string size = marked(species.compartment->name);
    if (is_carried_as_amount(species)) {
      define(name, marked(name + ".amount") + " / " + size, species.node);
    } else {
      define(name + ".amount", marked(name) + (is_concentration(species) ? " * " + size : ""), species.node);
    }
    define(name + ".concentration", marked(name) + (is_concentration(species) ? "" : " / " + size),
           species.node);
  }

  void read_event(pugi::xml_node node) {
    const pugi::xml_node trigger = element(node, "trigger");
    if (math_of(trigger).empty()) return;
    if (!math_of(element(node, "priority")).empty() && listed(model_, "listOfEvents").size() > 1) {
      file_.fail(
          element(node, "priority"),
          "priorities are not supported; without them, events at one time apply in the order of the file");
    }
    const std::string id = attribute(node, "id");
    EventText event{.condition = {id.empty() ? fmt::format("event.{}", equations_.events.size() + 1)
                                             : checked_id(node, id),
                                  at_any_time(formula(trigger)), file_.location(trigger)},
                    .fires_at_start = !is_true(trigger, "initialValue", true),
                    .persists = is_true(trigger, "persistent", true),
                    .reads_state_at_trigger = is_true(node, "useValuesFromTriggerTime", true)};
    for (const pugi::xml_node assignment : listed(node, "listOfEventAssignments")) {
      if (math_of(assignment).empty()) continue;
      const Symbol& symbol = symbols_.at(attribute(assignment, "variable"), assignment);
      // A concentration counts in the compartment as it was before the event.
      const std::string size = is_carried_as_amount(symbol) ? " * " + symbol.compartment->name : "";
      event.resets.push_back(
          {carrier_of(symbol), at_any_time(formula(assignment)) + size, file_.location(assignment)});
    }
    const pugi::xml_node delay = element(node, "delay");
    if (math_of(delay).empty()) return equations_.events.push_back(std::move(event));
    add_delayed_event(std::move(event), delay);
  }

  /// The trigger notes in states when the event is due, and a second event carries it out then.
  void add_delayed_event(EventText event, pugi::xml_node delay) {
    const std::string name = event.condition.name;
    const Location where = file_.location(delay);
    const std::string pending = name + ".pending";
    EventText trigger{.condition = {name + ".trigger", event.condition.formula, event.condition.where},
                      .fires_at_start = event.fires_at_start};
    const auto remember = [&](const std::string& state, const std::string& value) {
      add_state(state, "0", "0", delay);
      trigger.resets.push_back({state, value, where});
    };
    // Only one firing can wait. A second one makes the state NaN, which fails the run.
    remember(pending, fmt::format("where({} > 0, sqrt(-1), 1)", pending));
    remember(name + ".due", "t + " + at_any_time(formula(delay)));
    for (Equation& reset : event.resets) {
      if (!event.reads_state_at_trigger) break;
      const std::string state = name + ".value_of." + reset.name;
      remember(state, std::exchange(reset.formula, state));
    }
    if (!event.persists) {
      equations_.events.push_back(
          {.condition = {name + ".cancelled",
                         fmt::format("{} > 0 and not {}", pending, event.condition.formula), where},
           .resets = {{pending, "0", where}}});
    }
    event.condition.formula = fmt::format("{} > 0 and t >= {}.due", pending, name);
    event.resets.push_back({pending, "0", where});
    event.fires_at_start = true;
    equations_.events.push_back(std::move(event));
    equations_.events.push_back(std::move(trigger));
  }

  const xml::File& file_;
  pugi::xml_node model_;
  Symbols symbols_;
  Equations equations_{.origin = Equations::Origin::sbml};
};

/// A package that a file marks as required changes the meaning of its mathematics.
void refuse_packages(const xml::File& file) {
  for (const pugi::xml_attribute entry : file.root().attributes()) {
    const std::string_view name = entry.name();
    if (!name.ends_with(":required") || !entry.as_bool()) continue;
    file.fail(file.root(),
              fmt::format("the model needs the package \"{}\", and only the core of SBML is supported",
                          name.substr(0, name.find(':'))));
  }
}

}  // namespace
}  // namespace fluvia::formats::sbml

namespace fluvia::formats {

Equations read_sbml(const std::filesystem::path& path) {
  const xml::File file(path);
  const pugi::xml_node model = xml::element(file.root(), "model");
  if (xml::tag_of(file.root()) != "sbml" || model.empty())
    file.fail(file.root(), "this is not SBML, whose outer element is <sbml> and holds a <model>");
  if (const std::string level = xml::attribute(file.root(), "level"); level != "2" && level != "3")
    file.fail(file.root(), fmt::format("this is SBML of level \"{}\"; export it as level 2 or 3", level));
  sbml::refuse_packages(file);
  return sbml::ModelTranslator(file, model).read();
}

}  // namespace fluvia::formats
