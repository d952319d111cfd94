#include "formats/cellml/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "formats/xml/mathml.hpp"

namespace fluvia::formats::cellml {
namespace {

/// The components that are wanted from one file: their names there, and their names in the model.
using Wanted = std::map<std::string, std::string>;

/// The component that encapsulates each.
void collect_parents(pugi::xml_node node, std::map<std::string, std::string>& parents) {
  for (const pugi::xml_node child : elements(node, "component_ref")) {
    if (tag_of(node) == "component_ref")
      parents[attribute(child, "component")] = attribute(node, "component");
    collect_parents(child, parents);
  }
}

std::map<std::string, std::string> parents_in(const Document& document) {
  std::map<std::string, std::string> parents;
  for (const pugi::xml_node tree : elements(document.model(), "encapsulation"))
    collect_parents(tree, parents);
  for (const pugi::xml_node group : elements(document.model(), "group")) {
    for (const pugi::xml_node kind : elements(group, "relationship_ref")) {
      if (attribute(kind, "relationship") == "encapsulation") collect_parents(group, parents);
    }
  }
  return parents;
}

bool is_input(const Variable& variable) {
  return attribute(variable.node, "public_interface") == "in" ||
         attribute(variable.node, "private_interface") == "in";
}

/// The variables that a component's equations give a value or a rate.
std::set<std::string> computed_in(const Component& component) {
  std::set<std::string> names;
  for (const pugi::xml_node math : elements(component.node, "math")) {
    for (const pugi::xml_node equation : elements(math)) {
      const auto parts = elements(xml::without_semantics(equation));
      for (std::size_t k = 1; k < parts.size(); ++k) {
        const pugi::xml_node side = xml::without_semantics(parts[k]);
        const pugi::xml_node variable = xml::is_derivative(side) ? xml::element(side, "ci") : side;
        if (tag_of(variable) != "ci") continue;
        names.emplace(trim(variable.child_value()));
        break;
      }
    }
  }
  return names;
}

class Network {
 public:
  std::deque<Component> build(const Document& document) {
    Wanted all;
    const auto want = [&](pugi::xml_node parent) {
      for (const pugi::xml_node node : elements(parent, "component")) {
        const std::string name = attribute(node, "name");
        if (!all.emplace(name, name).second)
          document.fail(node, fmt::format("two components are named \"{}\"", name));
        taken_[name] = nullptr;
      }
    };
    want(document.model());
    for (const auto& import : document.imports()) want(import.first);
    add(document, all);
    if (document.is_version_2()) {
      choose_sources();
    } else {
      assign_sources();
    }
    return std::move(components_);
  }

 private:
  void add(const Document& document, Wanted wanted) {
    // An imported component brings those that it encapsulates.
    const auto parents = parents_in(document);
    for (std::size_t before = 0; std::exchange(before, wanted.size()) != wanted.size();) {
      for (const auto& [child, parent] : parents) {
        if (!wanted.contains(parent) || wanted.contains(child)) continue;
        std::string name = child;
        while (taken_.contains(name)) name = wanted[parent] + "_" + name;
        taken_[wanted[child] = name] = nullptr;
      }
    }
    for (const pugi::xml_node node : elements(document.model(), "component")) {
      if (wanted.contains(attribute(node, "name")))
        add_component(document, node, wanted[attribute(node, "name")]);
    }
    for (const pugi::xml_node import : elements(document.model(), "import"))
      add_imported(document, import, wanted);
    for (const pugi::xml_node connection : elements(document.model(), "connection"))
      connect(document, connection, wanted);
  }

  void add_imported(const Document& document, pugi::xml_node import, const Wanted& wanted) {
    std::vector<Wanted> copies(1);
    std::vector<pugi::xml_node> links = elements(import, "component");
    std::erase_if(links, [&](pugi::xml_node link) { return !wanted.contains(attribute(link, "name")); });
    for (const pugi::xml_node link : links) {
      if (copies.back().contains(attribute(link, "component_ref"))) copies.emplace_back();
      copies.back()[attribute(link, "component_ref")] = wanted.at(attribute(link, "name"));
    }
    for (const Wanted& copy : copies) add(*document.imports().at(import), copy);
    for (const pugi::xml_node link : links) {
      if (taken_[wanted.at(attribute(link, "name"))] != nullptr) continue;
      document.fail(
          link, fmt::format("the imported file has no component \"{}\"", attribute(link, "component_ref")));
    }
  }

  void add_component(const Document& document, pugi::xml_node node, const std::string& name) {
    for (const pugi::xml_node reaction : elements(node, "reaction")) {
      document.fail(reaction, "<reaction> is not supported; write its rates as equations");
    }
    for (const pugi::xml_node reset : elements(node, "reset"))
      document.fail(reset, "<reset> is not supported; delete it, and give the case an event in its place");
    Component& component = components_.emplace_back(Component{name, &document, node});
    taken_[name] = &component;
    // A name in a formula cannot start with a digit.
    const std::string prefix =
        (std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "_" : "") + name + ".";
    for (const pugi::xml_node variable : elements(node, "variable")) {
      const std::string local = attribute(variable, "name");
      if (!component.variables.emplace(local, Variable{prefix + local, &document, variable}).second) {
        document.fail(variable, fmt::format("two variables are named \"{}{}\"", prefix, local));
      }
    }
  }

  void connect(const Document& document, pugi::xml_node connection, const Wanted& wanted) {
    const auto ends =
        document.is_version_2() ? std::vector{connection} : elements(connection, "map_components");
    if (ends.size() != 1) document.fail(connection, "a connection needs one <map_components>");
    std::array<Component*, 2> sides{};
    for (int k = 0; k < 2; ++k) {
      const std::string name = attribute(ends[0], fmt::format("component_{}", k + 1));
      if (wanted.contains(name)) sides[k] = taken_[wanted.at(name)];
      if (sides[k] != nullptr) continue;
      if (!document.is_imported()) document.fail(ends[0], fmt::format("there is no component \"{}\"", name));
      return;
    }
    for (const pugi::xml_node pair : elements(connection, "map_variables")) {
      Variable* first = &sides[0]->variable(attribute(pair, "variable_1"), document, pair);
      Variable* second = &sides[1]->variable(attribute(pair, "variable_2"), document, pair);
      neighbours_[first].push_back(second);
      neighbours_[second].push_back(first);
    }
  }

  /// Among variables that are connected, one takes no input and gives the others their value.
  void assign_sources() {
    for (Component& component : components_) {
      for (auto& entry : component.variables) {
        Variable& owner = entry.second;
        if (is_input(owner)) continue;
        spread_from(owner, [&](const Variable& other) {
          if (is_input(other)) return;
          other.document->fail(other.node,
                               fmt::format("{} and {} are connected, but neither has an interface \"in\"",
                                           owner.name, other.name));
        });
      }
    }
  }

  /// In version 2 a connection has no direction. The variable that an equation computes gives the others
  /// their value, or else the one with an initial value, or else the first.
  void choose_sources() {
    std::array<std::vector<Variable*>, 3> by_claim;
    for (Component& component : components_) {
      const std::set<std::string> computed = computed_in(component);
      for (auto& [local, variable] : component.variables) {
        const int claim = attribute(variable.node, "initial_value").empty() ? 2 : 1;
        by_claim[computed.contains(local) ? 0 : claim].push_back(&variable);
      }
    }
    for (const std::vector<Variable*>& candidates : by_claim) {
      for (Variable* owner : candidates) {
        if (owner->source == nullptr) spread_from(*owner, [](const Variable&) {});
      }
    }
  }

  /// Makes `owner` the source of all that it is connected to, after a `check` of each.
  template <class Check>
  void spread_from(Variable& owner, const Check& check) {
    for (std::vector<Variable*> open = {&owner}; !open.empty();) {
      const std::vector<Variable*>& next = neighbours_[open.back()];
      open.pop_back();
      for (Variable* other : next) {
        if (other == &owner || other->source == &owner) continue;
        check(*other);
        other->source = &owner;
        open.push_back(other);
      }
    }
  }

  std::deque<Component> components_;
  std::map<std::string, Component*> taken_;
  std::map<const Variable*, std::vector<Variable*>> neighbours_;
};

}  // namespace

Variable& Component::variable(const std::string& local_name, const Document& place, pugi::xml_node user) {
  if (const auto found = variables.find(local_name); found != variables.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& entry : variables) known.push_back(entry.first);
  place.fail(user, fmt::format("the component \"{}\" has no variable \"{}\"{}", name, local_name,
                               suggestion(local_name, known)));
}

std::deque<Component> connect_components(const Document& document) { return Network().build(document); }

}  // namespace fluvia::formats::cellml
