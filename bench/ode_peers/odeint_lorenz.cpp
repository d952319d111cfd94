// Usage: odeint_lorenz dopri5|rkf78 RUNS TOLERANCE. Prints the seconds of integration, then each run's end.

#include <array>
#include <boost/numeric/odeint.hpp>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

namespace odeint = boost::numeric::odeint;
using State = std::array<double, 3>;

template <class Stepper>
void sweep(std::vector<State>& states, double tolerance) {
  for (std::size_t run = 0; run < states.size(); ++run) {
    const double rho = 21.0 * run / (states.size() - 1);
    const auto lorenz = [rho](const State& u, State& rate, double) {
      rate = {10 * (u[1] - u[0]), u[0] * (rho - u[2]) - u[1], u[0] * u[1] - 8.0 / 3 * u[2]};
    };
    odeint::integrate_adaptive(odeint::make_controlled<Stepper>(tolerance, tolerance), lorenz, states[run],
                               0.0, 1.0, 1e-3);
  }
}

int main(int, char** arguments) {
  std::vector<State> states(std::stoi(arguments[2]), {1, 0, 0});
  const auto start = std::chrono::steady_clock::now();
  if (std::string(arguments[1]) == "dopri5") {
    sweep<odeint::runge_kutta_dopri5<State>>(states, std::stod(arguments[3]));
  } else {
    sweep<odeint::runge_kutta_fehlberg78<State>>(states, std::stod(arguments[3]));
  }
  std::printf("%g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  for (const State& u : states) std::printf("%.17g %.17g %.17g\n", u[0], u[1], u[2]);
}
