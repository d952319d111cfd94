#pragma once

#include <map>
#include <string>

#include "formats/cellml/document.hpp"

namespace fluvia::formats::cellml {

/// A value x in this unit is `scale * x + shift` in base units.
struct Unit {
  double scale = 1;
  double shift = 0;
  std::map<std::string, double> powers;  ///< Of the base units; none is 0.
};

/// The unit that `user`, a variable or a part of another unit, names in its `units` attribute.
Unit unit_of(const Document& document, pugi::xml_node user);

}  // namespace fluvia::formats::cellml
