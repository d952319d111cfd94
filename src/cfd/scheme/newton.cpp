#include "cfd/scheme/newton.hpp"

#include "cfd/scheme/device_group.hpp"

namespace fluvia::cfd {
namespace {

/// The most of a density or an energy that one iteration takes away.
constexpr double largest_loss = 0.5;
constexpr int halvings = 4;
/// An iteration of FGMRES, with its preconditioner, takes about as long as this many evaluations of the rate.
constexpr double rates_for_an_iteration = 3;

}  // namespace

Newton::Newton(Vectors& vectors, run::StateSet& state)
    : x(vectors.zeros()),
      base(vectors.zeros()),
      vectors_(vectors),
      solver_(vectors.solver()),
      options_(solver_.model().timing.newton),
      rate_(vectors.zeros()),
      lack_(vectors.zeros()),
      change_(vectors.zeros()),
      start_(vectors.zeros()),
      shape_(solver_.device(), std::vector<double>(vectors.size(), 1)),
      volumes_(vectors.volumes()),
      totals_(Vector::zeros(solver_.device(), imbalance_sums)),
      input_(solver_.device(), vectors.size()),
      krylov_(vectors.module(), solver_.share().ranks, vectors.size(), linalg::max_basis_size) {
  std::vector<double> tolerances = vectors.host_scales();
  for (std::size_t v = 0; v < tolerances.size(); ++v)
    tolerances[v] = options_.absolute_tolerance[v] / tolerances[v];
  tolerances_ = {solver_.device(), tolerances};
  if (options_.preconditioned) preconditioner_.emplace(vectors);
  state.add_later("implicit_evaluations", evaluations_, 0LL);
  state.add_later("newton_iterations", newton_iterations_, 0LL);
  state.add_later("krylov_iterations", krylov_iterations_, 0LL);
}

void Newton::take_local_steps() {
  for (int g = 0; g < vectors_.groups(); ++g) {
    const View<double> shape = vectors_.part(shape_.view(), g);
    shape_steps_(shape.size, {solver_.group(g).stiffness, vectors_.unknowns(g), shape});
  }
}

std::array<double, imbalance_sums> Newton::totals(int sums, int count) {
  std::array<double, imbalance_sums> found{};
  totals_.download(found);
  solver_.share().ranks.combine(std::span(found).first(count), sums);
  return found;
}

double Newton::mean_of(double sum) const {
  return sum / static_cast<double>(solver_.share().whole_points * solver_.model().variable_count());
}

const Newton::Imbalance& Newton::evaluate() {
  vectors_.store(x, Register::stage);
  if (!std::isfinite(solver_.measure_pace(Register::stage).stiffness)) return imbalance_ = {};
  solver_.find_rate(time);
  ++evaluations_;
  vectors_.load(Register::stage, rate_);
  find_imbalance_(vectors_.size(), {.x = x,
                                    .base = base,
                                    .rate = rate_,
                                    .shape = shape_,
                                    .step = step,
                                    .tolerances = tolerances_,
                                    .volumes = volumes_,
                                    .imbalance = lack_,
                                    .sums = totals_});
  const auto sums = totals(imbalance_sums, imbalance_sums);
  return imbalance_ = {.norm = std::sqrt(mean_of(sums[scaled_squares])),
                       .in_tolerances = std::sqrt(mean_of(sums[tolerated_squares])),
                       .mass = sums[mass_sum],
                       .lacking_mass = sums[lacking_mass]};
}

void Newton::multiply(View<const float> z, double largest, View<double> product) {
  // This balances the error of the difference against that of rounding.
  const double nudge = 4 * std::sqrt(solver_.rounding()) / largest;
  vectors_.store(x, Register::stage, z, nudge);
  solver_.find_rate(time);
  ++evaluations_;
  for (int g = 0; g < vectors_.groups(); ++g) {
    const RealView nudged_rate = solver_.group(g)[Register::stage];
    difference_rates_(nudged_rate.size, {.nudged_rate = nudged_rate,
                                         .scales = vectors_.scales(),
                                         .rate = vectors_.part(rate_.view(), g),
                                         .shape = vectors_.part(shape_.view(), g),
                                         .z = vectors_.part(z, g),
                                         .step_per_nudge = step / nudge,
                                         .product = vectors_.part(product, g)});
  }
}

void Newton::precondition() {
  if (preconditioner_) preconditioner_->build(input_, change_, [&] { multiply(input_, 1, change_); });
}

double Newton::setup_cost() const {
  return preconditioner_ ? preconditioner_->probes() / rates_for_an_iteration : INFINITY;
}

void Newton::apply(View<float> z, View<double> w) {
  if (preconditioner_) preconditioner_->apply(input_, z);
  measure_direction_(z.size, {preconditioner_ ? z : input_.view(), z, totals_});
  multiply(z, totals(0, 1)[0], w);
}

Newton::Iteration Newton::iterate() {
  Iteration done{
      krylov_.solve(*this, lack_, change_, {options_.krylov_reduction, options_.krylov_iterations})};
  ++newton_iterations_;
  krylov_iterations_ += done.linear.iterations;
  measure_change_(vectors_.size(), {x, change_, totals_});
  const auto measured = totals(1, 2);
  done.rounding = done.linear.reduction < 0.5 && std::sqrt(mean_of(measured[0])) < 16 * solver_.rounding();

  const double before = imbalance_.norm;
  start_.copy_from(x);
  done.share = largest_loss / std::max(largest_loss, measured[1]);
  for (int k = 0; k <= halvings && std::isfinite(measured[0]); ++k, done.share /= 2) {
    vectors_.add(1, start_, done.share, change_, x);
    if (evaluate().norm < (done.rounding ? INFINITY : before)) return done;
  }
  done.share = 0;
  x.copy_from(start_);
  evaluate();
  return done;
}

}  // namespace fluvia::cfd
