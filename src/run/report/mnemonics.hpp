#pragma once

#include <string>

// What the name of a summary vector says of it.

namespace fluvia::run::report {

/// A label such as "WBHP:PROD", in its parts.
struct VectorLabel {
  explicit VectorLabel(const std::string& label);

  std::string mnemonic;
  std::string owner;  ///< Empty for the field.
};

/// The mnemonic and, for the usual ones, its meaning in words.
std::string meaning_of(const std::string& mnemonic);

/// Whether it is a rate or a ratio of rates, which holds for the step that ends at its time.
bool is_stepwise(const std::string& mnemonic);
/// Whether it is a pressure in a well, which the summary gives as 0 while the well is shut.
bool is_well_pressure(const std::string& mnemonic);
/// Whether it is an amount that the field or a region holds.
bool is_in_place(const std::string& mnemonic);

}  // namespace fluvia::run::report
