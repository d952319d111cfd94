#pragma once

#include "formats/deck/parser.hpp"

namespace fluvia::reservoir {

/// Puts the arrays of their files in place of each IMPORT and GDFILE, as keywords. The file of a RESTART
/// joins the deck's files.
void follow_imports(deck::Deck& parsed);

}  // namespace fluvia::reservoir
