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

/// All that the formulas read at the end of a time step.
struct QuantityUpdate {
  std::shared_ptr<const FieldState> field;
  long long time_steps = 0;
  QuantityValues before;
  std::vector<std::string> single_updates;
  /// The columns of each `UserQuantities::summary`.
  std::map<VectorReference, std::vector<double>> vectors;

  bool is_due(const UserQuantity& quantity) const;
};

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
  void update(const std::shared_ptr<const FieldState>& field, const Readings& now);
  const QuantityUpdate& last_update() const { return last_update_; }
  /// The values that an update gives.
  QuantityValues evaluate(const QuantityUpdate& update) const;
  const Summary& summary(const VectorReference& key) const { return summaries_.at(key); }

  const QuantityValues& values() const { return values_; }
  /// Both must outlive the result.
  Evaluator evaluator(const FieldState& field, const Readings& now);
  /// The field with the present values in the targets that quantities give; null if it has no such target.
  std::shared_ptr<const FieldState> fill_targets(const FieldState& field) const {
    return fill_targets(field, values_);
  }
  std::shared_ptr<const FieldState> fill_targets(const FieldState& field, const QuantityValues& values) const;

 private:
  const Summary& summary_of(const VectorReference& reference);
  /// Those of all owners' `values` that a reference names.
  ValueSet select(const VectorReference& reference, const FieldState& field,
                  std::vector<double> values) const;
  using ValuesOf = std::function<std::vector<double>(const VectorReference&)>;
  Evaluator evaluator(const FieldState& field, long long time_steps, ValuesOf values) const;
  std::vector<double>& values_of(const std::string& name, QuantityValues& all) const;
  void store();

  const Case& model_;
  std::map<VectorReference, Summary> summaries_;
  bool needs_potentials_ = false;
  QuantityValues values_;
  QuantityUpdate last_update_;
  std::vector<std::string> single_updates_;
  // Checkpoints hold the last two by name, since the future of a run may have other quantities and owners.
  std::vector<char> stored_names_;  ///< Each is ended by a zero.
  std::vector<double>
      stored_values_;  ///< For each name: whether it awaits a single update, a count, its values.
};

}  // namespace fluvia::reservoir
