#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "reservoir/field/formulas.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/model/commands.hpp"
#include "reservoir/summary/summary.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// Throws InputError if a formula or a condition of these commands names a vector that the case does not
/// have. Returns notes on quantities that are used but never defined.
std::vector<std::string> check_references(const Case& model, const std::vector<DatedCommand>& commands);

/// The values of the quantities of UDQ. They follow from the solution, so checkpoints hold them.
class UserQuantities {
 public:
  UserQuantities(const Case& model, run::StateSet& state);

  /// Call once a checkpoint has been read.
  void take_up();
  /// Gets ready for the vectors that these commands name.
  void expect(const std::vector<DatedCommand>& commands);
  bool needs_potentials() const { return needs_potentials_; }

  void take(const Effects& effects);
  /// Evaluates the formulas in their order, at the end of a time step.
  void update(const FieldState& field, const Readings& now);

  const QuantityValues& values() const { return values_; }
  /// Both must outlive the result.
  Evaluator evaluator(const FieldState& field, const Readings& now);
  /// The field with the present values in the targets that quantities give; null if it has no such target.
  std::shared_ptr<const FieldState> fill_targets(const FieldState& field) const;

 private:
  const Summary& summary_of(const VectorReference& reference);
  ValueSet look_up(const VectorReference& reference, const FieldState& field, const Readings& now);
  std::vector<double>& values_of(const std::string& name);
  double target(const std::string& name, int owner) const;
  void store();

  const Case& model_;
  std::map<VectorReference, Summary> summaries_;
  bool needs_potentials_ = false;
  QuantityValues values_;
  std::vector<std::string> single_updates_;
  // Checkpoints hold the last two by name, since the future of a run may have other quantities and owners.
  std::vector<char> stored_names_;  ///< Each is ended by a zero.
  std::vector<double>
      stored_values_;  ///< For each name: whether it awaits a single update, a count, its values.
};

}  // namespace fluvia::reservoir
