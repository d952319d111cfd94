#pragma once

#include "flood/scheme/solver.hpp"
#include "run/destination.hpp"

namespace fluvia::flood {

/// gauges.csv and peaks.csv.
class GaugeTables {
 public:
  /// `kept_bytes` is an earlier result of `flush`.
  GaugeTables(const Case& model, const Solver& solver, run::Destination& destination, long long kept_bytes);

  /// As the columns of gauges.csv have them, by names such as "depth:bridge".
  std::map<std::string, double> values() const;
  void write_rows();
  void write_peaks() const;
  long long flush() { return rows_ ? rows_->flush() : 0; }

 private:
  /// For each gauge, what follows its id in a row.
  std::vector<std::vector<double>> readings() const;

  const Case& model_;
  const Solver& solver_;
  run::Destination& destination_;
  Probe probe_;
  std::optional<run::TableWriter> rows_;  ///< On the root.
};

/// discharges.csv, if the case has sections, culverts or pumps.
class DischargeTable {
 public:
  DischargeTable(const Case& model, const Solver& solver, run::Destination& destination,
                 long long kept_bytes);

  /// By names such as "discharge:bridge".
  void add_values(std::map<std::string, double>& named) const;
  void write_rows();
  long long flush() { return rows_ ? rows_->flush() : 0; }

 private:
  const Solver& solver_;
  std::vector<std::string> names_;
  std::optional<run::TableWriter> rows_;  ///< On the root.
};

/// How well the water or a solute balances.
struct Closure {
  std::string name;
  double supplied;
  double stored;
  double error;  ///< What is stored beyond the gains less the losses.

  double relative_error() const { return error == 0 ? 0 : error / supplied; }
};

/// Of the water, and then of each solute.
std::vector<Closure> closures_of(const Case& model, const Solver& solver);

/// balance.csv.
class BalanceTable {
 public:
  BalanceTable(const Case& model, const Solver& solver, run::Destination& destination, long long kept_bytes);

  void write_rows();
  long long flush() { return rows_ ? rows_->flush() : 0; }

 private:
  const Case& model_;
  const Solver& solver_;
  std::optional<run::TableWriter> rows_;  ///< On the root.
};

}  // namespace fluvia::flood
