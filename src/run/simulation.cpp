#include "fluvia/simulation.hpp"

#include "base/data.hpp"
#include "run/live_run.hpp"

namespace fluvia {
namespace {

template <class Named>
auto take_named(Named all, const std::string& kind, const std::string& name) {
  std::vector<std::string> names;
  for (auto& [own, content] : all) {
    if (own == name) return std::move(content);
    names.push_back(own);
  }
  refuse_name(kind, name, names);
}

}  // namespace

BasicSimulation::BasicSimulation(std::unique_ptr<run::LiveRun> live) : live_(std::move(live)) {}
BasicSimulation::BasicSimulation(BasicSimulation&&) noexcept = default;
BasicSimulation& BasicSimulation::operator=(BasicSimulation&&) noexcept = default;
BasicSimulation::~BasicSimulation() = default;

run::LiveRun& BasicSimulation::live() const {
  if (!live_ || !live_->is_open()) throw InputError("this simulation is closed");
  return *live_;
}

double BasicSimulation::time() const { return live().run().position().time / live().run().time_unit(); }
bool BasicSimulation::finished() const { return live().over(); }
int BasicSimulation::signal() const { return live().signal(); }

void BasicSimulation::step(std::optional<double> duration, const std::function<void()>& after_each) {
  live().step(duration, after_each);
}

std::map<std::string, double> BasicSimulation::values() { return live().values(); }
double BasicSimulation::value(const std::string& name) { return take_named(values(), "value", name); }
NumberArray BasicSimulation::field(const std::string& name) {
  return take_named(live().run().fields(), "field", name);
}
Results BasicSimulation::finish() { return live().finish(); }

}  // namespace fluvia
