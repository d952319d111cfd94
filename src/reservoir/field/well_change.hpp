#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// What a program that steps a run asks of a well.
struct WellChange {
  std::string name;
  std::map<Control, double> limits;  ///< In the deck's units; `unlimited` lifts one.
  std::optional<WellStatus> status;
};

/// Changes the well from period `first` on: its limits until the deck gives it others, and its status until
/// the deck sets that. Returns the descriptions that it replaced.
std::vector<std::shared_ptr<const Well>> apply(const WellChange& change, Case& model, int first);

}  // namespace fluvia::reservoir
