#pragma once

#include <algorithm>

#include "device/module.hpp"
#include "device/open_device.hpp"
#include "mhd/scheme/layout.hpp"
#include "run/state_set.hpp"

namespace fluvia::mhd {

enum class Quantity { rho, p, vx, vy, vz, Bx, By, Bz, magnetic_pressure, repairs };
/// Those of a snapshot. `repairs` counts the stages in which a cell was repaired.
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
  std::vector<std::array<double, 3>> spheres;  ///< The fluxes of mass, energy and field through each.
};

/// The account of a conserved total since the start.
struct Balance {
  double initial = 0;
  double added = 0;     ///< By repairs.
  double lost = 0;      ///< Through the boundaries.
  double supplied = 0;  ///< By sources.

  /// The share of the total that nothing accounts for. `scale` is the least total to measure it against.
  double error(double total, double scale = 0) const {
    return (total - initial - added - supplied + lost) /
           std::max({std::abs(total), std::abs(initial), scale});
  }
};

/// What has happened since the start. A repair counts once for each cell and Runge-Kutta stage.
struct Ledger {
  long long floors = 0;
  long long ceilings = 0;
  long long failures = 0;
  long long low_order = 0;
  long long retries = 0;  ///< Cells that took a step again at first order.
  Balance mass;
  Balance energy;
  double inflow = 0;  ///< The mass that has entered through outflow sides.

  /// The energy of bound gas is negative, so the total may be near 0. What has flowed is then the measure.
  double energy_error(const Integrals& now) const {
    return energy.error(now.energy,
                        std::abs(energy.lost) + std::abs(energy.added) + std::abs(energy.supplied));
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
  /// Completes a state that a checkpoint has filled.
  void resume();
  /// Takes one step, to `limit` at most. Throws if a value is no longer finite.
  void step(double limit);

  double time() const { return time_; }
  const Ledger& ledger() const { return ledger_; }
  Integrals integrals() const;
  /// At the cells' centres, with x running fastest. Only the root gets them.
  std::vector<double> values(Quantity quantity) const { return layout_.gather(own_values(quantity)); }
  std::vector<double> scalar_values(int scalar) const {
    return layout_.gather(layout_.download(scalars_, scalar));
  }
  const Case& model() const { return model_; }
  const comm::Communicator& ranks() const { return ranks_; }

 private:
  struct Kernels;
  using Tallies = std::array<double, tallies>;

  /// Where a recovery of the primitive variables stands in a step. `Recover` describes the members.
  struct Stage {
    double weight = 0;
    bool last = false;
    bool rewinding = false;
  };

  std::vector<double> own_values(Quantity quantity) const;
  /// The largest of `sign` times the quantity, over all ranks.
  double extreme(Quantity quantity, double sign) const;
  [[noreturn]] void give_up(const std::vector<double>& pressure) const;

  /// Launches a kernel over its box: first where it needs none of the ghosts that are on their way.
  template <class Arguments>
  void over_box(const device::Kernel<Arguments>& kernel, const Arguments& arguments) const;
  void await_ghosts() const;

  /// Sets the initial state, with its field times `scale`.
  void start_state(double scale);
  void find_threaded_walls();

  /// Runs all stages, from `fluid_` and `field_` to `next_fluid_` and `next_field_`.
  Tallies attempt(double step);
  void advance_fluid(Blend blend, Blend carried, double weight);
  void advance_scalars(int axis, const Blend& carried);
  void convert_scalars(const device::RealBuffer& fluid, const device::RealBuffer& carried, bool to_carried);
  /// With a `step` of 0 it only limits the next step.
  void apply_sources(double step, double weight);
  void find_ohmic_field();
  void add_ohmic_field();
  void join_polar_edges();
  void find_edge_fields();
  void move_poynting_excess(double step);
  void apply_curl(const Blend& blend);
  void interpolate_field(const device::RealBuffer& field);
  void recover(const device::RealBuffer& fluid, const device::RealBuffer& carried, const Stage& stage);
  void mark_jumps();
  /// The tallies of all ranks.
  Tallies read_tally();
  /// Enters a finished step in the ledger. Throws if a value is no longer finite.
  void book(const Tallies& tally);

  /// `rules` hold at the grid's ends. Where another block lies, `planes` are sent for.
  void fill_ghosts(int axis, RealView values, std::array<GhostRule, 2> rules, unsigned planes);
  /// Fills the ghosts of some planes where they are cells of the grid: of another block, or periodic.
  void wrap(int axis, RealView values, unsigned planes);
  void fill_primitive_ghosts();
  void fill_face_ghosts();
  void fill_sharpening_ghosts();
  /// The cells, and the faces, beyond one end if that is a side of formulas.
  void fill_from_formulas(int axis, int end);
  void average_ghost_faces(int axis, int end);
  bool has_formulas(int axis, int end) const;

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
  device::RealBuffer primitives_, marks_, fluid_, field_, faces_, repairs_;
  /// Work space. `fluxes_` also takes the corrected electric field, and `electric_` the field at the centres.
  device::RealBuffer next_fluid_, next_field_, fluxes_, electric_, troubles_, tally_, measured_;
  /// Empty unless the case has scalars, resistivity, or a Riemann solver other than HLL.
  device::RealBuffer scalars_, carried_, next_carried_, scalar_fluxes_, ohmic_, sharpening_;
  double time_ = 0;
  double stage_time_ = 0;  ///< That of the primitive variables, within a step.
  double rate_ = 0;        ///< Cells that a signal crosses in unit time.
  double density_floor_ = 0;
  double pressure_floor_ = 0;
  int threaded_walls_ = 0;  ///< A `side_bit` for each reflecting end that the field passes through.
  int wary_steps_ = 0;      ///< For how many more steps some cell stays at first order.
  Ledger ledger_;
};

}  // namespace fluvia::mhd
