#pragma once

#include <vector>

#include "flood/input/case.hpp"
#include "fluvia/flood.hpp"

namespace fluvia::flood {

/// What a program has changed in a run's forcing. A checkpoint holds it.
class Journal {
 public:
  /// Throws InputError, and changes nothing, if the instruction does not fit the case.
  void apply(const Instruction& instruction, Case& model);
  /// Makes the changes in a case that has just been read.
  void replay(Case& model) const;

  /// For the rain, each inflow and each boundary: the value that is held, or NaN. It is empty before any
  /// change.
  std::vector<double>& held() { return held_; }

 private:
  std::vector<double> held_;
};

}  // namespace fluvia::flood
