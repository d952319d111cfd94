#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fluvia/error.hpp"
#include "fluvia/reservoir.hpp"

// Gradients of a reservoir simulation, in the deck's units. docs/adjoint.md describes the names used here.

namespace fluvia::reservoir {

/// A Gaussian around the deck's values: of their logarithms, or of the values themselves for contacts,
/// pressures of aquifers, controls and coefficients.
struct Prior {
  double deviation = 1;
  /// For an array by cell: the distances along I, J and K over which its values are correlated. Without
  /// them, all values are independent.
  std::optional<std::array<double, 3>> ranges;
  std::string variogram = "spherical";  ///< Or "exponential" or "gaussian".
  double azimuth = 0;                   ///< The degrees by which the first range is turned from I towards J.
};

/// One `[[parameter]]` of a study.
struct Parameters {
  /// "arrays", "faults", "well_indices", "controls", "aquifers", "contacts" or "coefficient".
  std::string kind;
  /// The arrays that move together, patterns for faults, wells or the numbers of aquifers, the phases below
  /// or above contacts, or the name of the coefficient.
  std::vector<std::string> names;
  /// What has a value of its own. Empty: each cell, fault, connection or report step.
  std::string by;
  std::string limit;  ///< Of controls, such as "BHP". Empty: the one that the deck holds each well to.
  int steps = 1;      ///< The report steps that share a value of a control.
  double value = 0;   ///< Of a coefficient.
  std::optional<std::pair<double, double>> bounds;
  std::optional<std::pair<double, double>> factors;  ///< Bounds as multiples of the starting values.
  Location where;                                    ///< For messages.
  std::string item;                                  ///< Of aquifers, such as "volume".
  std::optional<Prior> prior;
};

/// Summary vectors by label, such as "WOPR:P1", with a value for each time step. A label such as "SWAT@365"
/// is a map, with a value for each active cell on that day.
using Curves = std::map<std::string, std::vector<double>>;

struct Response {
  std::vector<double> days;  ///< At the end of each time step.
  std::vector<int> reports;  ///< The time step that ends each report step.
  Curves curves;
  double first_day = 0;                    ///< Later than 0 in a deck with RESTART.
  std::map<std::string, double> at_start;  ///< The value of each vector on that day.
};

struct Objective {
  /// Labels as in summary.csv. "WOPR" or "WOPR:P*" stands for several.
  std::vector<std::string> vectors;
  /// Returns the value, and adds its derivatives by the curves to `slopes`, which come as zeros.
  std::function<double(const Response&, Curves& slopes)> evaluate;
};

/// An objective as a function of parameters of a model, or of the deck at a path. Later runs take the time
/// steps of the first, which keeps the function smooth. Of the options, `device`, `threads`, `allow`,
/// `settings` and `on_message` apply, and `on_progress`, which is called after each step and may throw.
class Study {
 public:
  Study(const Model& model, const std::vector<Parameters>& parameters, Objective objective,
        const RunOptions& options = {}, const std::vector<Property>& properties = {});
  /// From a study file, as `fluvia gradient` reads it.
  Study(const Model& model, const std::filesystem::path& study, const RunOptions& options = {});
  Study(Study&&) noexcept;
  Study& operator=(Study&&) noexcept;
  ~Study();

  const std::vector<std::string>& labels() const;
  /// The deck's own values.
  const std::vector<double>& start() const;
  /// Infinite where no bound is given.
  const std::vector<double>& lower() const;
  const std::vector<double>& upper() const;

  /// Runs the deck with these values. Unless `gradient` is empty, the adjoint then fills it.
  double evaluate(std::span<const double> values, std::span<double> gradient = {});
  /// That of the last run.
  const Response& response() const;
  /// Writes the include files that give the deck these values.
  void write_includes(std::span<const double> values, const std::filesystem::path& folder) const;

  // For methods that work on an ensemble.
  /// For each value, whether its `Prior` is that of its logarithm.
  std::vector<bool> logarithmic() const;
  /// The number of members in the study file's `[ensemble]`, or 0.
  int members() const;
  /// The values that `ensemble` draws from the priors for a member, which counts from 0.
  std::vector<double> draw(int member) const;
  /// The measurements of a study file's mismatch, and their errors. Throws InputError for another objective.
  std::pair<std::vector<double>, std::vector<double>> observations() const;
  /// What the deck gives for each of those. The run chooses its own steps, and ends with the last.
  std::vector<double> predict(std::span<const double> values);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Run as `fluvia gradient` and `fluvia optimize` do.
RunOutcome gradient(const Model& model, const std::filesystem::path& study, const RunOptions& options = {});
RunOutcome optimize(const Model& model, const std::filesystem::path& study, const RunOptions& options = {});

/// Runs as `fluvia ensemble` does. With `values`, which has those of all parameters for each member, it draws
/// and matches nothing.
RunOutcome ensemble(const Model& model, const std::filesystem::path& study, const RunOptions& options = {},
                    const std::vector<std::vector<double>>& values = {});

}  // namespace fluvia::reservoir
