#include "formats/sbml/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.hpp"

namespace fluvia::formats::sbml {

using xml::attribute;
using xml::element;
using xml::elements;
using xml::tag_of;

bool is_true(pugi::xml_node node, std::string_view attribute, bool fallback) {
  const std::string value = xml::attribute(node, attribute);
  return value.empty() ? fallback : value == "true" || value == "1";
}

std::vector<pugi::xml_node> listed(pugi::xml_node parent, std::string_view list) {
  std::vector<pugi::xml_node> items = elements(element(parent, list));
  std::erase_if(items,
                [](pugi::xml_node item) { return tag_of(item) == "notes" || tag_of(item) == "annotation"; });
  return items;
}

pugi::xml_node math_of(pugi::xml_node node) {
  const std::vector<pugi::xml_node> parts = elements(element(node, "math"));
  return parts.empty() ? pugi::xml_node() : parts[0];
}

Symbols::Symbols(const xml::File& file, pugi::xml_node model) : file_(file) {
  for (const pugi::xml_node node : listed(model, "listOfCompartments")) add(node, Symbol::Kind::compartment);
  for (const pugi::xml_node node : listed(model, "listOfSpecies")) {
    const Symbol& compartment = target_of(node, "compartment");
    if (compartment.kind != Symbol::Kind::compartment)
      file.fail(node, compartment.name + " is no compartment");
    add(node, Symbol::Kind::species).compartment = &compartment;
  }
  for (const pugi::xml_node node : listed(model, "listOfParameters")) add(node, Symbol::Kind::parameter);
  for (const pugi::xml_node node : listed(model, "listOfReactions")) add_reaction(node);
  for (const pugi::xml_node node : listed(model, "listOfInitialAssignments")) {
    if (!math_of(node).empty()) target_of(node, "symbol").initial_assignment = node;
  }
  for (const pugi::xml_node rule : listed(model, "listOfRules")) {
    if (!math_of(rule).empty()) add_rule(rule);
  }
  for (const pugi::xml_node event : listed(model, "listOfEvents")) {
    for (const pugi::xml_node node : listed(event, "listOfEventAssignments")) {
      if (math_of(node).empty()) continue;
      Symbol& symbol = target_of(node, "variable");
      if (symbol.is_derived())
        file.fail(node, fmt::format("an event sets {}, which has a rule", symbol.name));
      symbol.is_set_by_events = true;
    }
  }
  choose_algebraic_unknowns();
}

const Symbol& Symbols::at(const std::string& id, pugi::xml_node user) const {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& entry : by_id_) known.push_back(entry.first);
  file_.fail(user, fmt::format("the model has no id \"{}\"{}", id, suggestion(id, known)));
}

Symbol& Symbols::target_of(pugi::xml_node node, std::string_view attribute) {
  const std::string id = xml::attribute(node, attribute);
  at(id, node);
  return by_id_.at(id);
}

Symbol& Symbols::add(pugi::xml_node node, Symbol::Kind kind) {
  const std::string id = attribute(node, "id");
  if (!is_id(id)) file_.fail(node, fmt::format("<{}> needs an id of letters, digits and _", tag_of(node)));
  const bool is_word = id == "t" || id == "and" || id == "or" || id == "not";
  const auto [entry, added] =
      by_id_.emplace(id, Symbol{.name = is_word ? id + ".value" : id, .kind = kind, .node = node});
  if (!added) file_.fail(node, fmt::format("two things have the id \"{}\"", id));
  order_.push_back(&entry->second);
  return entry->second;
}

void Symbols::add_reaction(pugi::xml_node node) {
  if (is_true(node, "fast"))
    file_.fail(node, "fast reactions are not supported; give this one a high rate instead");
  Symbol& reaction = add(node, Symbol::Kind::reaction);
  reaction.assignment = element(node, "kineticLaw");
  if (math_of(reaction.assignment).empty())
    file_.fail(node,
               fmt::format("the reaction {} has no kinetic law, so its rate is not known", reaction.name));
  for (const bool is_product : {false, true}) {
    for (const pugi::xml_node reference : listed(node, is_product ? "listOfProducts" : "listOfReactants")) {
      Symbol& species = target_of(reference, "species");
      if (species.kind != Symbol::Kind::species) file_.fail(reference, species.name + " is no species");
      if (!is_true(species.node, "boundaryCondition") && !is_true(species.node, "constant"))
        species.reactions.push_back({&reaction, reference, is_product});
      if (attribute(reference, "id").empty()) continue;
      add(reference, Symbol::Kind::stoichiometry).assignment = element(reference, "stoichiometryMath");
    }
  }
}

void Symbols::add_rule(pugi::xml_node rule) {
  if (tag_of(rule) == "algebraicRule") return algebraic_rules_.push_back(rule);
  Symbol& symbol = target_of(rule, "variable");
  if (symbol.varies())
    file_.fail(rule,
               fmt::format("{} has a rule, but a reaction or another rule determines it too", symbol.name));
  (tag_of(rule) == "rateRule" ? symbol.rate_rule : symbol.assignment) = rule;
}

/// The unknowns are the symbols that are not constant, and that nothing else determines.
void Symbols::choose_algebraic_unknowns() {
  if (algebraic_rules_.empty()) return;
  std::set<std::string> mentioned;
  const auto collect = [&](pugi::xml_node holder) {
    holder.find_node([&](pugi::xml_node node) {
      if (tag_of(node) == "ci") mentioned.emplace(trim(node.child_value()));
      return false;
    });
  };
  std::ranges::for_each(algebraic_rules_, collect);
  for (const Symbol* symbol : order_) collect(symbol->assignment);
  std::vector<std::string> unknowns;
  for (auto& [id, symbol] : by_id_) {
    const bool is_constant = is_true(symbol.node, "constant", symbol.kind != Symbol::Kind::species);
    symbol.is_algebraic = mentioned.contains(id) && !is_constant && !symbol.varies();
    if (symbol.is_algebraic) unknowns.push_back(id);
  }
  if (unknowns.size() == algebraic_rules_.size()) return;
  file_.fail(
      algebraic_rules_[0],
      fmt::format("{} algebraic rules are to determine {} ids ({}); mark those that they do not determine "
                  "with constant=\"true\"",
                  algebraic_rules_.size(), unknowns.size(), join(unknowns, ", ")));
}

bool is_id(const std::string& text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_letter);
}

}  // namespace fluvia::formats::sbml
