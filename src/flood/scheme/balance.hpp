#pragma once

#include <vector>

namespace fluvia::flood {

/// What has been gained and lost since the start: water in m³, then each solute in concentration times m³.
struct Balances {
  enum Term { initial, rain, inflow, boundary_in, boundary_out, infiltrated, decayed, terms };
  static constexpr int water = 0;

  std::vector<double> values;

  double& operator()(int quantity, Term term) { return values[quantity * terms + term]; }
  double operator()(int quantity, Term term) const { return values[quantity * terms + term]; }

  /// All that was there or came in.
  double supplied(int quantity) const {
    const Balances& of = *this;
    return of(quantity, initial) + of(quantity, rain) + of(quantity, inflow) + of(quantity, boundary_in);
  }

  /// What should be stored now.
  double expected(int quantity) const {
    const Balances& of = *this;
    return supplied(quantity) - of(quantity, boundary_out) - of(quantity, infiltrated) -
           of(quantity, decayed);
  }
};

}  // namespace fluvia::flood
