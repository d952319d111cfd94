#include "reservoir/simulation/settings.hpp"

namespace fluvia::reservoir {

SimulatorOptions simulator_options(run::Settings& settings, SimulatorOptions options) {
  const auto take = [&](const std::string& key, double& value, double lowest, double highest,
                        double unit = 1) {
    value = unit * settings.number(key, value / unit, lowest, highest);
  };
  NewtonOptions& newton = options.newton;
  newton.max_iterations = settings.integer("newton.max_iterations", newton.max_iterations, 1, 1000);
  take("newton.cell_tolerance", newton.cell_tolerance, 1e-14, 1);
  take("newton.relaxed_share", newton.relaxed_share, 0, 1);
  take("newton.balance_tolerance", newton.balance_tolerance, 1e-16, 1);
  take("newton.flow_tolerance", newton.flow_tolerance, 1e-12, 1);
  take("newton.max_pressure_change", newton.max_pressure_change, 1e-3, 1);
  take("newton.max_saturation_change", newton.max_saturation_change, 1e-3, 1);
  take("linear.reduction", newton.linear_reduction, 1e-12, 0.4);
  newton.linear.max_iterations =
      settings.integer("linear.max_iterations", newton.linear.max_iterations, 1, 10'000);
  const std::string preconditioner = settings.choice("linear.preconditioner", {"auto", "cpr", "ilu"});
  if (preconditioner != "auto")
    newton.linear.preconditioning =
        preconditioner == "cpr" ? linalg::Preconditioning::cpr : linalg::Preconditioning::ilu;

  constexpr double day = 86400;
  if (const double days = settings.number("step.first_days", 0, 1e-8, 1e9); days > 0)
    options.steps.first = days * day;
  if (const double days = settings.number("step.max_days", 0, 1e-8, 1e9); days > 0)
    options.steps.longest = days * day;
  take("step.tolerance", options.steps.tolerance, 1e-5, 1);
  take("step.target_iterations", options.steps.target_iterations, 2, 100);
  options.steps.extrapolate = settings.flag("step.extrapolate", options.steps.extrapolate);
  return options;
}

OutputOptions output_options(run::Settings& settings) {
  OutputOptions options;
  options.fields = settings.choice("output.fields", {"deck", "all", "last", "none"});
  options.vtk = settings.flag("output.vtk", options.vtk);
  options.eclipse = settings.flag("output.eclipse", options.eclipse);
  return options;
}

ReadOptions read_options(run::Settings& settings, const std::vector<std::string>& allow) {
  return {allow, settings.flag("tuning", true), settings.text("grid.changes")};
}

}  // namespace fluvia::reservoir
