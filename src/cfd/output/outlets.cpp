#include <algorithm>

#include "cfd/output/surface.hpp"
#include "cfd/output/table.hpp"

namespace fluvia::cfd {
namespace {

/// An integral controller. Every so many steps it sets the pressure moving at a rate in proportion to the
/// miss.
class Steering final : public Plugin {
 public:
  Steering(const Scene& scene, int index)
      : scene_(scene),
        index_(index),
        outlet_(scene.model.outlets[index]),
        surface_(scene.model, outlet_.boundary),
        pressure_(outlet_.first_pressure) {
    const std::string name = "outlet_" + std::to_string(index);
    scene.state.add(name + "_pressure", pressure_);
    scene.state.add(name + "_slope", slope_);
    scene.state.add(name + "_time", since_);
    scene.state.add(name + "_mean", mean_);
    const auto& logs = scene.model.requests.outlet_logs;
    if (logs.contains(index))
      log_.emplace(scene, logs.at(index),
                   std::vector<std::string>{"t", outlet_.by_mass_flow ? "mf" : "p", "pbc"});
  }

  void open(bool resumed) override {
    steer();
    if (log_) log_->open(resumed);
  }

  void observe() override {
    const double now = scene_.stepper.time();
    if (now < outlet_.start || scene_.stepper.steps() % outlet_.every != 0) return;
    const double found = measure();
    const bool is_first = std::isnan(mean_);
    const double elapsed = now - std::exchange(since_, now);
    mean_ = is_first ? found : mean_ + outlet_.smoothing * (found - mean_);
    if (is_first) return;
    pressure_ += slope_ * elapsed;
    // A flow that has stalled or turned round must not make the miss infinite, or turn its sign.
    const double miss = outlet_.by_mass_flow ? (mean_ - outlet_.target) /
                                                   std::max(std::abs(mean_), std::abs(outlet_.target) / 2)
                                             : outlet_.target - mean_;
    // Nor may the pressure reach 0 before the next look.
    slope_ = std::max(outlet_.gain * miss, -pressure_ / (4 * elapsed));
    steer();
    if (!log_) return;
    log_->write_row(now, {mean_, pressure_ + slope_ * elapsed});
    log_->flush();
  }

  bool is_settled() const override {
    const double tolerance =
        std::max({scene_.model.timing.steady_tolerance.value_or(0), 1e-6, 100 * scene_.solver.rounding()});
    return std::abs(mean_ - outlet_.target) <= tolerance * std::abs(outlet_.target);
  }

 private:
  void steer() {
    scene_.solver.steer(index_, std::array<double, Outlet::controls>{pressure_, slope_, since_});
  }

  double measure() {
    enum Total { mass_flow, force, area };
    std::array<double, 3> totals{};
    surface_.visit(scene_.solver, Solver::Field::solution,
                   [&](const Surface::Site& site, std::span<const double> row) {
                     const Traction gas = traction_on(scene_.model, site.area, row);
                     totals[mass_flow] += gas.mass_flow;
                     totals[force] += gas.pressure * length(site.area);
                     totals[area] += length(site.area);
                   });
    scene_.share.ranks.sum(totals);
    return outlet_.by_mass_flow ? totals[mass_flow] : totals[force] / totals[area];
  }

  const Scene& scene_;
  int index_;
  const Outlet& outlet_;
  Surface surface_;
  std::optional<Table> log_;
  double pressure_;  ///< At the time `since_`.
  double slope_ = 0;
  double since_ = 0;
  double mean_ = NAN;
};

}  // namespace

void add_outlet_plugins(Plugins& plugins, const Scene& scene) {
  for (int k = 0; k < std::ssize(scene.model.outlets); ++k)
    plugins.push_back(std::make_unique<Steering>(scene, k));
}

}  // namespace fluvia::cfd
