#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/xml/file.hpp"

namespace fluvia::formats::sbml {

/// An id that stands for a number in a model's mathematics, with all that determines its value.
struct Symbol {
  enum class Kind { compartment, species, parameter, stoichiometry, reaction };

  /// One mention of a species by a reaction.
  struct Participation {
    const Symbol* reaction;
    pugi::xml_node reference;
    bool is_product;
  };

  std::string name;  ///< In formulas. It is the id, unless that is one of their words.
  Kind kind;
  pugi::xml_node node;
  const Symbol* compartment = nullptr;  ///< Of a species.

  // Each of these three is the element that holds the <math>, or is empty.
  pugi::xml_node initial_assignment;
  pugi::xml_node assignment;  ///< A rule, a kinetic law, or the mathematics of a stoichiometry.
  pugi::xml_node rate_rule;

  std::vector<Participation> reactions;  ///< Those that change it.
  bool is_set_by_events = false;
  bool is_algebraic = false;  ///< Whether the algebraic rules determine it.

  /// Whether it is integrated, if only at a rate of 0 between events.
  bool is_state() const { return !rate_rule.empty() || !reactions.empty() || is_set_by_events; }
  /// Whether it follows from other symbols at every moment.
  bool is_derived() const { return !assignment.empty() || is_algebraic; }
  bool varies() const { return is_state() || is_derived(); }
};

/// Whether a text may be an id.
bool is_id(const std::string& text);
/// Whether an attribute says "true" or "1".
bool is_true(pugi::xml_node node, std::string_view attribute, bool fallback = false);
/// The elements in one of a parent's lists, less its notes and annotations.
std::vector<pugi::xml_node> listed(pugi::xml_node parent, std::string_view list);
/// The expression in an element's <math>. It is empty if there is none, which level 3 allows.
pugi::xml_node math_of(pugi::xml_node node);

/// The symbols of a model.
class Symbols {
 public:
  Symbols(const xml::File& file, pugi::xml_node model);

  /// In the order of the file.
  const std::vector<Symbol*>& all() const { return order_; }
  const std::vector<pugi::xml_node>& algebraic_rules() const { return algebraic_rules_; }
  /// `user` is blamed if there is none.
  const Symbol& at(const std::string& id, pugi::xml_node user) const;

 private:
  Symbol& add(pugi::xml_node node, Symbol::Kind kind);
  Symbol& target_of(pugi::xml_node node, std::string_view attribute);
  void add_reaction(pugi::xml_node node);
  void add_rule(pugi::xml_node rule);
  void choose_algebraic_unknowns();

  const xml::File& file_;
  std::map<std::string, Symbol> by_id_;
  std::vector<Symbol*> order_;
  std::vector<pugi::xml_node> algebraic_rules_;
};

}  // namespace fluvia::formats::sbml
