#pragma once

#include <functional>
#include <string>

#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// The mean pressure around a well, by the rules of WPAVE: of its connected cells for WBP, their four
/// neighbours for WBP4, both for WBP5, and those with the four diagonal neighbours for WBP9. Empty for
/// another mnemonic.
std::function<double(const Readings&)> block_pressure(const Case& model, int well,
                                                      const std::string& mnemonic);

}  // namespace fluvia::reservoir
