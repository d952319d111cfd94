#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "fluvia/run.hpp"

namespace fluvia::reservoir {

/// A relative permeability that rises as a power from zero at the saturation `residual` to `end_point`
/// at `full`.
struct Corey {
  double residual = 0;
  double full = 1;
  double end_point = 1;
  double exponent = 2;
};

/// The curve of Lomeland, Ebeltoft and Thomas over the same range.
struct Let {
  double residual = 0;
  double full = 1;
  double end_point = 1;
  double l = 2;
  double e = 1;
  double t = 2;
};

/// Replaces a property of the cells, or adds one that other formulas may use. A formula is in SI units and
/// names other properties, as in `{"oil_viscosity", "2e-3 * exp(1e-8 * pressure)"}`. A curve defines a
/// relative permeability. docs/reservoir.md lists the names.
struct Property {
  std::string name;
  std::variant<std::string, Corey, Let> definition;
};

/// Runs a deck as `fluvia reservoir` does.
RunOutcome simulate(const std::filesystem::path& deck, const RunOptions& options = {},
                    const std::vector<Property>& properties = {});

/// The properties of a deck's cells in the order of their evaluation, each with what it depends on.
std::string describe_properties(const std::filesystem::path& deck,
                                const std::vector<Property>& properties = {});

}  // namespace fluvia::reservoir
