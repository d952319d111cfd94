#include "formats/cellml.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "formats/cellml/network.hpp"
#include "formats/cellml/units.hpp"
#include "formats/xml/mathml.hpp"

namespace fluvia::formats {
namespace {

using namespace cellml;
using xml::is_derivative;
using xml::without_semantics;

const Variable& owner_of(const Variable& variable) {
  return variable.source != nullptr ? *variable.source : variable;
}

/// A connected variable is `scale * owner + shift`.
Unit conversion_to(const Variable& variable) {
  if (variable.source == nullptr) return {};
  const Variable& owner = *variable.source;
  const Unit from = unit_of(*owner.document, owner.node);
  const Unit to = unit_of(*variable.document, variable.node);
  if (from.powers != to.powers) {
    variable.document->fail(
        variable.node,
        fmt::format("{} is in {} and cannot be converted from {}, which is in {}", variable.name,
                    attribute(variable.node, "units"), owner.name, attribute(owner.node, "units")));
  }
  // Two routes to one unit may differ by rounding.
  const double scale = from.scale / to.scale;
  return {std::abs(scale - 1) < 1e-14 ? 1 : scale, (from.shift - to.shift) / to.scale};
}

class Reader {
 public:
  Equations read(const std::filesystem::path& path) {
    const Document document(path);
    list_files(document);
    std::deque<Component> components = connect_components(document);
    for (Component& component : components) {
      for (const pugi::xml_node math : elements(component.node, "math")) {
        for (const pugi::xml_node equation : elements(math))
          read_equation(component, without_semantics(equation));
      }
    }
    if (equations_.rates.empty()) document.fail(document.model(), "the model has no differential equation");
    for (Component& component : components) {
      for (const auto& entry : component.variables) read_value(component, entry.second);
    }
    const Unit unit = unit_of_time();
    equations_.time_unit = unit.powers == std::map<std::string, double>{{"second", 1}}
                               ? time_unit_name(unit.scale)
                               : attribute(time_->node, "units");
    return std::move(equations_);
  }

 private:
  /// d state / d time in a component is `scale` times the rate of the state's owner.
  struct Derivative {
    const Variable* state;
    double scale;
  };

  /// Units matter only across connections, so a file may do without defining that of its time.
  Unit unit_of_time() const {
    try {
      return unit_of(*time_->document, time_->node);
    } catch (const InputError&) {
      return {};
    }
  }

  void list_files(const Document& document) {
    equations_.files.push_back(document.path());
    for (const pugi::xml_node import : elements(document.model(), "import"))
      list_files(*document.imports().at(import));
  }

  static const Variable& named_by(Component& component, pugi::xml_node ci) {
    return component.variable(std::string(trim(ci.child_value())), *component.document, ci);
  }

  Derivative read_derivative(Component& component, pugi::xml_node node) {
    const Document& document = *component.document;
    const auto bound = elements(node, "bvar");
    const auto states = elements(node, "ci");
    if (bound.size() != 1 || states.size() != 1 || elements(bound[0], "ci").size() != 1) {
      document.fail(node, "a derivative must be that of one variable, with respect to one other");
    }
    for (const pugi::xml_node parent : {node, bound[0]}) {
      for (const pugi::xml_node degree : elements(parent, "degree")) {
        if (document.number(degree, degree.first_child().child_value()) == 1) continue;
        document.fail(degree, "only first derivatives are supported; add a state for each further one");
      }
    }
    const Variable& time = named_by(component, elements(bound[0], "ci")[0]);
    if (time_ != nullptr && time_ != &owner_of(time)) {
      document.fail(node, fmt::format("derivatives are taken by both {} and {}; connect the two", time_->name,
                                      time.name));
    }
    time_ = &owner_of(time);
    const Variable& state = named_by(component, states[0]);
    return {&owner_of(state), conversion_to(state).scale / conversion_to(time).scale};
  }

  void read_equation(Component& component, pugi::xml_node node) {
    const Document& document = *component.document;
    const auto parts = elements(node);
    if (parts.size() != 3 || tag_of(parts[0]) != "eq")
      document.fail(node, "expected an equation, with <eq/> and two sides");
    pugi::xml_node left = without_semantics(parts[1]);
    pugi::xml_node right = without_semantics(parts[2]);
    const auto is_unknown = [](pugi::xml_node side) { return tag_of(side) == "ci" || is_derivative(side); };
    if (!is_unknown(left)) std::swap(left, right);
    if (!is_unknown(left))
      document.fail(node, "an equation must have one variable or one derivative on a side");
    const auto name = [&](pugi::xml_node part) {
      if (tag_of(part) == "ci") return named_by(component, part).name;
      if (!is_derivative(part)) document.fail(part, "<csymbol> is not supported in CellML");
      const auto [state, scale] = read_derivative(component, part);
      return fmt::format("({} * d{})", scale, state->name);
    };
    const std::string formula = xml::formula_of(document, right, {.name = name});
    if (is_derivative(left)) {
      const auto [state, scale] = read_derivative(component, left);
      states_.insert(state);
      equations_.rates.push_back(
          {state->name, fmt::format("{} / {}", formula, scale), document.location(node)});
    } else {
      computed_.insert(&named_by(component, left));
      equations_.definitions.push_back({named_by(component, left).name, formula, document.location(node)});
    }
  }

  void read_value(Component& component, const Variable& variable) {
    const Document& document = *variable.document;
    const auto add = [&](std::vector<Equation>& list, std::string formula) {
      list.push_back({variable.name, std::move(formula), document.location(variable.node)});
    };
    const std::string initial = attribute(variable.node, "initial_value");
    const Unit unit = conversion_to(variable);
    const Variable& owner = owner_of(variable);
    if (variable.source != nullptr) {
      add(equations_.definitions, fmt::format("{} * {} + {}", unit.scale, owner.name, unit.shift));
      // In version 2, any one of the variables that are connected may have their initial value.
      if (!document.is_version_2()) return;
    } else if (&variable == time_) {
      add(equations_.definitions, "t");
    }
    if (initial.empty() || &owner == time_ || computed_.contains(&owner)) return;
    if (!initialised_.insert(&owner).second)
      document.fail(variable.node,
                    fmt::format("{} has an initial value, and so has a variable that it is connected to",
                                variable.name));
    const bool is_name = std::isalpha(static_cast<unsigned char>(initial[0])) != 0 || initial[0] == '_';
    std::string value = is_name ? component.variable(initial, document, variable.node).name
                                : fmt::format("{}", document.number(variable.node, initial));
    if (variable.source != nullptr) value = fmt::format("({} - {}) / {}", value, unit.shift, unit.scale);
    (states_.contains(&owner) ? equations_.initial_values : equations_.definitions)
        .push_back({owner.name, value, document.location(variable.node)});
  }

  Equations equations_{.origin = Equations::Origin::cellml};
  const Variable* time_ = nullptr;
  std::set<const Variable*> states_;
  std::set<const Variable*> computed_;
  std::set<const Variable*> initialised_;
};

}  // namespace

Equations read_cellml(const std::filesystem::path& path) { return Reader().read(path); }

}  // namespace fluvia::formats
