#pragma once

#include <functional>
#include <string>

#include "formats/xml/file.hpp"

namespace fluvia::formats::xml {

/// What a model's format makes of the parts of MathML whose meaning it defines.
struct Vocabulary {
  /// Gives the formula for a `<ci>`, a `<csymbol>`, or an `<apply>` of `<diff>` or of a `<csymbol>`.
  std::function<std::string(pugi::xml_node)> name;
  /// Gives the name of the function that a `<ci>` applies. It is empty if the format has no functions.
  std::function<std::string(pugi::xml_node)> function;
};

bool is_derivative(pugi::xml_node node);
/// The expression inside `<semantics>`, or else the node itself.
pugi::xml_node without_semantics(pugi::xml_node node);

/// Content MathML in the formula language. The result can stand as an operand of anything.
std::string formula_of(const File& file, pugi::xml_node node, const Vocabulary& vocabulary);

}  // namespace fluvia::formats::xml
