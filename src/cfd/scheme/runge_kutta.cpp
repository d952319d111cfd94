#include "cfd/scheme/runge_kutta.hpp"

namespace fluvia::cfd {
namespace {

using enum Register;

/// A pair in van der Houwen's form: below its subdiagonal `a`, each column of the tableau repeats its weight.
struct LowStoragePair {
  std::vector<double> a;
  std::vector<double> weights;
  std::vector<double> embedded;
};

// RK3(2)4[2R+]C and RK4(3)5[2R+]C of Kennedy, Carpenter and Lewis, Appl. Numer. Math. 35 (2000) 177.
const LowStoragePair rk34 = {
    {11847461282814. / 36547543011857, 3943225443063. / 7078155732230, -346793006927. / 4029903576067},
    {1017324711453. / 9774461848756, 8237718856693. / 13685301971492, 57731312506979. / 19404895981398,
     -101169746363290. / 37734290219643},
    {15763415370699. / 46270243929542, 514528521746. / 5659431552419, 27030193851939. / 9429696342944,
     -69544964788955. / 30262026368149}};
const LowStoragePair rk45 = {
    {970286171893. / 4311952581923, 6584761158862. / 12103376702013, 2251764453980. / 15575788980749,
     26877169314380. / 34165994151039},
    {1153189308089. / 22510343858157, 1772645290293. / 4653164025191, -1672844663538. / 4480602732383,
     2114624349019. / 3568978502595, 5198255086312. / 14908931495163},
    {1016888040809. / 7410784769900, 11231460423587. / 58533540763752, -1563879915014. / 6823010717585,
     606302364029. / 971179775848, 1097981568119. / 3980877426909}};

std::vector<Stage> low_storage(const LowStoragePair& pair, bool controlled) {
  std::vector<Stage> stages;
  double time = 0;
  double summed = 0;
  for (std::size_t i = 0; i < pair.weights.size(); ++i) {
    const bool last = i == pair.a.size();
    const double weight = pair.weights[i];
    const Register base = i == 0 ? solution : sum;
    stages.push_back({.time = time,
                      .weight = weight,
                      .input = i == 0 ? solution : stage,
                      .base = base,
                      .output = last && !controlled ? solution : stage,
                      .of_rate = last ? weight : pair.a[i],
                      .old_sum = last ? none : base});
    if (controlled) stages.back().error_weight = weight - pair.embedded[i];
    time = summed + stages.back().of_rate;
    summed += weight;
  }
  return stages;
}

}  // namespace

RungeKutta::RungeKutta(const Timing& timing)
    : order(timing.scheme == Scheme::rk34 ? 3 : 4),
      registers(timing.control ? 4 : 3),
      reach(timing.scheme == Scheme::rk45 ? 4.82 : 2.79) {
  if (timing.implicit()) {
    registers = timing.control ? 4 : 2;
    reach = 2;
    return;
  }
  switch (timing.scheme) {
    case Scheme::euler:
      reach = 0.2;  // It amplifies every wave that is not damped, and so must stay far from its limit of 2.
      stages = {{0, 1, solution, solution, solution, 1}};
      order = 1;
      registers = 2;
      break;
    case Scheme::tvd_rk3:  // Shu and Osher, J. Comput. Phys. 77 (1988) 439.
      stages = {{0, 1. / 6, solution, solution, stage, 1},
                {1, 1. / 6, stage, solution, stage, 0.25, 0.75, 0.25},
                {0.5, 2. / 3, stage, solution, solution, 2. / 3, 1 - 2. / 3, 2. / 3}};
      order = 3;
      reach = 2.51;
      registers = 2;
      break;
    case Scheme::rk4:
      stages = {{0, 1. / 6, solution, solution, stage, 0.5, 1, 0, solution},
                {0.5, 1. / 3, stage, solution, stage, 0.5, 1, 0, sum},
                {0.5, 1. / 3, stage, solution, stage, 1, 1, 0, sum},
                {1, 1. / 6, stage, sum, solution, 1. / 6}};
      break;
    default: stages = low_storage(timing.scheme == Scheme::rk34 ? rk34 : rk45, timing.control.has_value());
  }
}

}  // namespace fluvia::cfd
