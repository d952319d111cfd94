// Runs a deck with a relative permeability that Fluvia does not know.
//   own_curve DECK.DATA DEVICE OUT

#include <fluvia/error.hpp>
#include <fluvia/formula.hpp>
#include <fluvia/reservoir.hpp>
#include <iostream>

/// Chierici's (1984) exponential curve for water.
template <class Real>
Real chierici(const Real& saturation) {
  const Real mobile = clamp(saturation, 0.201, 0.799);
  return 0.45 * exp(-1.2 * pow((mobile - 0.2) / (0.8 - mobile), -0.8));
}

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: own_curve DECK.DATA DEVICE OUT\n";
    return 2;
  }
  try {
    const fluvia::Formula curve = chierici(fluvia::Formula("water_saturation"));
    fluvia::reservoir::simulate(argv[1], {.out = argv[3], .device = argv[2]},
                                {{"water_relative_permeability", curve.text()}});
  } catch (const fluvia::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
