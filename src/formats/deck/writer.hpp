#pragma once

#include <string>

#include "formats/deck/parser.hpp"

namespace fluvia::deck {

/// A keyword as text that parses back to it. One whose data the parser dropped becomes a comment.
std::string keyword_text(const Keyword& keyword, Shape shape);

}  // namespace fluvia::deck
