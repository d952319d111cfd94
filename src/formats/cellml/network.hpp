#pragma once

#include <deque>
#include <map>
#include <string>

#include "formats/cellml/document.hpp"

namespace fluvia::formats::cellml {

struct Variable {
  std::string name;  ///< `component.variable`
  const Document* document;
  pugi::xml_node node;
  const Variable* source = nullptr;  ///< The variable that a connection gives this one its value from.
};

struct Component {
  std::string name;
  const Document* document;
  pugi::xml_node node;
  std::map<std::string, Variable> variables;

  /// `user`, in `place`, is blamed if there is none.
  Variable& variable(const std::string& local_name, const Document& place, pugi::xml_node user);
};

/// A model's components, with those that it imports, and with their variables connected.
std::deque<Component> connect_components(const Document& document);

}  // namespace fluvia::formats::cellml
