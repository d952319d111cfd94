#pragma once

#include "flood/input/overlay.hpp"

namespace fluvia::flood {

/// Reads levees, breaches and bridges in two steps, between which the terrain may be coarsened.
class BarrierLines {
 public:
  /// Reads the levees, and cuts each breach's gap into any bank that the terrain has there.
  BarrierLines(const formats::TomlValue& root, Case& model);

  /// Enters the barriers and the breaches in the case.
  void lay_on_faces(Case& model) const;

 private:
  struct Levee {
    Path line;
    double efficiency;
    std::string label;
  };

  struct Gap {
    formats::TomlValue section;
    std::size_t levee;
    Foot middle;
  };

  void read_levees(const formats::TomlValue& section, Case& model);
  void read_gap(const formats::TomlValue& section, Case& model);

  formats::TomlValue bridges_;
  std::vector<Levee> levees_;
  std::vector<Gap> gaps_;
};

}  // namespace fluvia::flood
