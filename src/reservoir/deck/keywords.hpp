#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "formats/deck/parser.hpp"

namespace fluvia::reservoir {

enum class Support {
  read,      ///< Each item that the reader does not take is refused.
  partial,   ///< The reader takes what matters; the other items are harmless.
  harmless,  ///< Listed once and skipped.
  refused,
};

/// Keywords that are laid out and treated alike. Any keyword without a row is refused.
struct KeywordRow {
  std::string_view names;     ///< Separated by blanks; a final * stands for any ending.
  std::string_view sections;  ///< R, G, E, P, N (REGIONS), S (SOLUTION), U (SUMMARY) and H (SCHEDULE).
  deck::Shape shape;
  Support support = Support::read;
  std::string_view reason = {};  ///< Why it is harmless, or what it would need.

  bool allows(deck::Section section) const;
};

std::span<const KeywordRow> keyword_table();

/// These arrays exist with each ending of `flow_side_names` alone, or for end points also without.
inline constexpr std::string_view directional_arrays =
    "KRNUM SWL SWCR SWU SGL SGCR SGU SOWCR SOGCR KRW KRWR KRG KRGR KRO KRORW KRORG";
inline constexpr std::array<const char*, 6> flow_side_names{"X", "Y", "Z", "X-", "Y-", "Z-"};

/// Null for a name that is unknown, or that is a summary vector in that section.
const KeywordRow* find_keyword_row(const std::string& name, deck::Section section);

/// Whether ECLIPSE or OPM Flow has a keyword of this name, which has no row. The list has the commoner ones.
bool is_keyword_of_other_simulators(const std::string& name);

deck::Syntax keyword_syntax(const std::string& name, deck::Section section);

}  // namespace fluvia::reservoir
