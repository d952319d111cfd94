#pragma once

#include "device/module.hpp"
#include "device/open_device.hpp"
#include "mhd/scheme/layout.hpp"
#include "run/state_set.hpp"

namespace fluvia::mhd {

enum class Quantity { rho, p, vx, vy, vz, Bx, By, Bz, magnetic_pressure };
inline constexpr std::array<const char*, 9> quantity_names = {"rho", "p",  "vx", "vy",   "vz",
                                                              "Bx",  "By", "Bz", "p_mag"};

/// Integrals over the grid, and measures of the field.
struct Integrals {
  double mass;
  std::array<double, 3> momentum;
  double energy;  ///< At infinity, and without rest mass.
  double magnetic_energy;
  double divergence;  ///< The largest div B, over the largest B / dx.
  double accretion_rate;
  double horizon_flux;
};

/// What has happened since the start. A repair counts once for each cell and Runge-Kutta stage.
struct Ledger {
  long long floors = 0;
  long long ceilings = 0;
  long long failures = 0;
  long long low_order = 0;
  double initial_mass = 0;
  double mass_added = 0;  ///< By repairs.
  double mass_lost = 0;   ///< Through the boundaries.

  /// The share of the mass that nothing accounts for.
  double imbalance(double mass) const {
    return (mass - initial_mass - mass_added + mass_lost) / std::fmax(mass, initial_mass);
  }
};

/// The ECHO scheme on one rank's block. All ranks make the same calls.
class Solver {
 public:
  Solver(const Case& model, device::Device& device, device::Precision precision, run::StateSet& state,
         const comm::Communicator& ranks = {});
  ~Solver();

  static device::Demand demand(const Case& model, device::Precision precision,
                               const comm::Communicator& ranks = {});

  /// Sets up the initial state. A resumed run fills the state set instead.
  void start();
  /// Takes one step, to `limit` at most. Throws if a value is no longer finite.
  void step(double limit);

  double time() const { return time_; }
  const Ledger& ledger() const { return ledger_; }
  Integrals integrals() const;
  /// At the cells' centres, with x running fastest. Only the root gets them.
  std::vector<double> values(Quantity quantity) const { return layout_.gather(own_values(quantity)); }
  const comm::Communicator& ranks() const { return ranks_; }

 private:
  struct Kernels;

  std::vector<double> own_values(Quantity quantity) const;
  /// The largest of `sign` times the quantity, over all ranks.
  double extreme(Quantity quantity, double sign) const;
  [[noreturn]] void give_up(const std::vector<double>& pressure) const;

  /// Launches a kernel over its box: first where it needs none of the ghosts that are on their way.
  template <class Arguments>
  void over_box(const device::Kernel<Arguments>& kernel, const Arguments& arguments) const;
  void await_ghosts() const;

  void start_field(double scale);
  void find_threaded_walls();

  void advance_fluid(Blend blend, double weight);
  void advance_field(const Blend& blend);
  void apply_curl(const Blend& blend);
  void interpolate_field(const device::RealBuffer& field);
  void recover(const device::RealBuffer& fluid, double weight, bool last_stage);
  void mark_jumps();
  void read_tally();

  /// `rules` hold at the grid's ends. Where another block lies, `planes` are sent for.
  void fill_ghosts(int axis, RealView values, std::array<GhostRule, 2> rules, unsigned planes);
  /// Fills the ghosts of some planes where they are cells of the grid: of another block, or periodic.
  void wrap(int axis, RealView values, unsigned planes);
  void fill_primitive_ghosts();
  void fill_face_ghosts();

  const Case& model_;
  comm::Communicator ranks_;
  Layout layout_;
  comm::Share share_;
  /// The order of filling ghosts. Axes that are cut come last, so that their exchange overlaps a kernel.
  Index axes_ = {0, 1, 2};
  mutable std::array<comm::Halo, 3> halos_;
  mutable int travelling_ = -1;  ///< The axis whose ghosts are on their way.
  GasNumbers gas_;
  std::unique_ptr<Kernels> kernels_;
  device::RealBuffer primitives_, marks_, fluid_, field_, faces_;
  /// Work space. `fluxes_` also takes the corrected electric field, and `electric_` the field at the centres.
  device::RealBuffer next_fluid_, next_field_, fluxes_, electric_, tally_, measured_;
  double time_ = 0;
  double rate_ = 0;  ///< Cells that a signal crosses in unit time.
  double density_floor_ = 0;
  double pressure_floor_ = 0;
  int threaded_walls_ = 0;  ///< Bit 2 axis + end is set if the field passes through that reflecting end.
  Ledger ledger_;
};

}  // namespace fluvia::mhd
