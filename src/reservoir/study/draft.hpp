#pragma once

#include <map>
#include <string>
#include <vector>

#include "reservoir/deck/editing.hpp"
#include "reservoir/state/property_graph.hpp"

namespace fluvia::reservoir {

/// The origin of a study's own keywords.
inline const Location the_study{"the study"};

/// A parsed deck that a study adds keywords to. The include files are these very keywords, so a deck that
/// takes them is the one that the study ran.
struct Draft {
  deck::Deck deck;
  std::vector<Coefficient> coefficients;

  /// The name and the text of a file for each section that the study has added to.
  std::map<std::string, std::string> includes() const;
};

}  // namespace fluvia::reservoir
