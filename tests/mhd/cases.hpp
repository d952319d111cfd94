#pragma once

#include "mhd/input/read_case.hpp"
#include "mhd/scheme/solver.hpp"
#include "support/support.hpp"

namespace fluvia::mhd {

inline Case case_of(Overrides keys, Overrides base = {}) {
  keys.merge(base);
  keys.insert({{"physics.gamma", "5/3"}, {"time.end", "1e3"}});
  return read_case(formats::toml_overrides(keys));
}

class MhdOnCpu : public ::testing::Test {
 protected:
  device::Device& device() { return *device_; }

 private:
  std::unique_ptr<device::Device> device_ = device::open_device("cpu", 1);
};

inline const Overrides unit_box = {{"grid.x", "[0, 1]"}, {"grid.y", "[0, 1]"}, {"grid.z", "[0, 1]"}};

struct TestRun {
  Case model;
  run::StateSet state;
  Solver solver;

  TestRun(Case of, device::Device& device, device::Precision precision = device::Precision::double_)
      : model(std::move(of)), solver(model, device, precision, state) {
    solver.start();
  }

  TestRun& until(double time) {
    while (solver.time() < time) solver.step(time);
    return *this;
  }

  std::vector<double> operator[](Quantity quantity) const { return solver.values(quantity); }
  double imbalance() const { return std::abs(solver.ledger().mass.error(solver.integrals().mass)); }
  double energy_imbalance() const { return std::abs(solver.ledger().energy_error(solver.integrals())); }
};

inline double relative_l1(const std::vector<double>& found, const std::vector<double>& expected) {
  double missed = 0;
  double whole = 0;
  for (std::size_t cell = 0; cell < expected.size(); ++cell) {
    missed += std::abs(found.at(cell) - expected[cell]);
    whole += std::abs(expected[cell]);
  }
  return missed / whole;
}

}  // namespace fluvia::mhd
