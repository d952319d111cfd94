#pragma once

#include <optional>
#include <vector>

#include "reservoir/field/rates.hpp"
#include "reservoir/field/stored_layout.hpp"
#include "reservoir/model/case.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// A guide rate, which counts in one kind of rate.
struct Guide {
  double value;
  Control kind;
};

/// The guide rates that the deck gives, or that follow from potentials by the formula of GUIDERAT.
class GuideRates {
 public:
  GuideRates(const Case& model, const StoredLayout& stored, run::StateSet& state);

  /// Takes the potential of each well, which is zero for one that is not open.
  void update(const FieldState& field, double time, const std::vector<Rates>& potentials);

  /// Empty: the well's potential for whatever its group is held to.
  std::optional<Guide> of_well(const FieldState& field, int index) const;
  /// Empty: the group's members compete with its siblings one by one.
  std::optional<Guide> of_group(const FieldState& field, int index) const;

  /// The wells', then the groups'; 0 until one has been computed.
  std::vector<double>& values() { return values_; }

 private:
  double formula_value(const GuideRateFormula& formula, const Rates& potential) const;

  DeckScales scales_;
  std::size_t well_count_;
  std::vector<double> values_;
  double updated_ = 0;
};

}  // namespace fluvia::reservoir
