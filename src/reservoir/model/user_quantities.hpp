#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

// What UDQ and ACTIONX define. Unlike the rest of a case, their numbers are in the deck's units.

namespace fluvia::reservoir {

/// Such as FU_GAS or WUMAX. The first letter tells whose it is: the field's, each well's or each group's.
inline bool is_user_quantity(const std::string& name) {
  return name.size() >= 2 && name[1] == 'U' && std::string("FWGCRBSA").find(name[0]) != std::string::npos;
}

/// A summary vector or a user's quantity, as a formula names it.
struct VectorReference {
  std::string mnemonic;
  std::string owner;         ///< A well or a group, or a pattern or a list of them. Empty for all.
  std::vector<int> numbers;  ///< The deck's, of a region, a cell, a segment or the like.

  auto operator<=>(const VectorReference&) const =
      default;  // NOLINT(modernize-use-nullptr): it has no pointer.
};

/// A formula or a condition.
struct Term {
  enum Kind { number, vector, function, operation };

  Kind kind = number;
  double value = 0;
  VectorReference reference;
  std::string name;  ///< Of the function or the operation.
  std::vector<Term> operands;

  template <class Visit>
  void for_each_reference(const Visit& visit) const {
    if (kind == vector) visit(reference);
    for (const Term& operand : operands) operand.for_each_reference(visit);
  }
};

struct UserQuantity {
  std::string name;
  std::shared_ptr<const Term> formula;  ///< Null while it only has what was assigned.
  bool is_updated = true;
};

/// For each quantity, a value for each well or group, or the one of the field. NaN is undefined.
using QuantityValues = std::map<std::string, std::vector<double>>;

/// UDQPARAM.
struct QuantityRules {
  int seed = 1;
  double undefined = 0;     ///< Stands for an undefined value, in results and in targets.
  double tolerance = 1e-4;  ///< The relative difference up to which two numbers are equal.
};

/// The quantities that give some of a well's or a group's targets, by each target's number.
using BoundTargets = std::map<int, std::string>;

struct DatedCommand;

/// Commands that wait for a condition.
struct ActionDefinition {
  std::string name;
  int most_runs = 1;
  double wait = 0;  ///< Seconds between two runs.
  Term condition;
  std::shared_ptr<const std::vector<DatedCommand>> commands;
};

struct Action {
  std::shared_ptr<const ActionDefinition> definition;
  int runs = 0;
  double last_run = 0;
};

}  // namespace fluvia::reservoir
