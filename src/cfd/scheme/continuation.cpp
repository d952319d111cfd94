#include <algorithm>

#include "cfd/scheme/implicit.hpp"

namespace fluvia::cfd {
namespace {

/// A step is one iteration of Newton's method on backward Euler. Each element takes a multiple of its own
/// explicit step, which grows while whole iterations succeed (Ceze and Fidkowski, AIAA 2013-2686).
class Continuation final : public ImplicitMethod {
 public:
  Continuation(Solver& solver, run::StateSet& state) : ImplicitMethod(solver, state) {
    const Case& model = solver.model();
    is_closed_ = std::ranges::all_of(model.boundaries, &Boundary::is_wall) && !model.has_mass_source();
    state.add_later("step_multiple", multiple_, first_multiple);
  }

  bool attempt(double time, double) override {
    vectors_.load(Register::solution, newton_.base);
    solver_.measure_pace(Register::solution);
    newton_.take_local_steps();
    newton_.time = time;
    for (; multiple_ >= least_multiple; multiple_ /= 10) {
      newton_.x.copy_from(newton_.base);
      newton_.step = multiple_;
      const double mass = newton_.evaluate().mass;
      newton_.precondition();
      const Newton::Iteration done = newton_.iterate();
      if (done.share < least_share) continue;
      multiple_ = std::min(multiple_ * growth_after(done), largest_multiple);
      // Local steps conserve nothing, but between walls the mass decides the pressure.
      if (is_closed_) vectors_.add(mass / newton_.imbalance().mass, newton_.x, 0, newton_.x, newton_.x);
      vectors_.store(newton_.x, Register::solution);
      solver_.book_outflow(time, true, 0);
      return true;
    }
    return false;
  }

 private:
  static constexpr double first_multiple = 20;
  static constexpr double least_multiple = 1e-3;
  static constexpr double largest_multiple = 1e10;
  static constexpr double least_share = 0.05;

  /// A step that is too long for FGMRES gains less than a shorter one.
  static double growth_after(const Newton::Iteration& done) {
    if (done.share < 1) return done.share < 0.4 ? 0.5 : 1;
    if (done.linear.reduction > 0.5) return 0.5;
    return done.linear.reduction > 0.2 ? 1 : 2;
  }

  bool is_closed_;
  double multiple_ = first_multiple;
};

}  // namespace

std::unique_ptr<ImplicitMethod> continuation(Solver& solver, run::StateSet& state) {
  return std::make_unique<Continuation>(solver, state);
}

}  // namespace fluvia::cfd
