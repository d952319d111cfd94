#pragma once

#include <functional>
#include <string>

#include "formats/cellml/document.hpp"

namespace fluvia::formats::cellml {

/// Gives the formula for a `<ci>`, or for an `<apply>` of `<diff>`.
using Namer = std::function<std::string(pugi::xml_node)>;

bool is_derivative(pugi::xml_node node);
/// The expression inside `<semantics>`, or else the node itself.
pugi::xml_node without_semantics(pugi::xml_node node);

/// Content MathML in the formula language.
std::string formula_of(const Document& document, pugi::xml_node node, const Namer& name);

}  // namespace fluvia::formats::cellml
