#pragma once

#include <array>
#include <functional>
#include <vector>

#include "reservoir/model/case.hpp"
#include "reservoir/physics/pvt.hpp"

namespace fluvia::reservoir {

/// The hydrostatic pressure of each phase in one equilibration region, from `top` to `bottom`.
class FluidColumn {
 public:
  /// For an equation of state, `mixture_density(depth, pressure)` is that of the one column of hydrocarbons.
  FluidColumn(const Equilibrium& equilibrium, const Fluid<int>& fluid, double gravity, double top,
              double bottom, std::function<double(double, double)> mixture_density = {});

  double pressure(Phase phase, double depth) const;
  /// Rs of the solvent, or Rv of gas, away from the other phase.
  double ratio(Phase phase, double depth, double pressure) const;

 private:
  void integrate_all();
  void integrate(Phase phase, double depth, double pressure);
  double gradient(Phase phase, double depth, double pressure) const;
  double step(Phase phase, double from, double to, double pressure) const;

  Fluid<int> fluid_at(double depth) const;

  std::function<double(double, double)> mixture_density_;
  int intervals = mixture_density_ ? 100 : 2000;
  const Equilibrium& equilibrium_;
  Fluid<int> fluid_;
  double gravity_;
  double top_;
  double spacing_;
  PerPhase<double> contact_pressure_{};
  PerPhase<std::vector<double>> pressures_;
};

}  // namespace fluvia::reservoir
