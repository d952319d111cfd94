#include "cfd/scheme/vectors.hpp"

#include <fmt/core.h>

#include <climits>

#include "cfd/scheme/device_group.hpp"
#include "linalg/kernels/krylov.hpp"

namespace fluvia::cfd {
namespace {

/// The largest density and energy, and for momentum the root of their product.
std::vector<double> scales_of(Solver& solver) {
  const int n = solver.model().variable_count();
  std::array<double, 2> largest{};
  for (int g = 0; g < std::ssize(solver.model().groups); ++g) {
    solver.visit(Solver::Field::solution, g, [&](int, const Dense& values) {
      for (int p = 0; p < values.rows; ++p)
        largest = {std::max(largest[0], values(p, 0)), std::max(largest[1], values(p, n - 1))};
    });
  }
  solver.share().ranks.max(largest);
  std::vector<double> scales(n, std::sqrt(largest[0] * largest[1]));
  scales.front() = largest[0];
  scales.back() = largest[1];
  return scales;
}

}  // namespace

Vectors::Vectors(Solver& solver)
    : solver_(solver),
      scales_(solver.device(), scales_of(solver)),
      module_(
          solver.device(), "cfd_newton",
          {"cfd/kernels/block_jacobi.hpp", "cfd/kernels/newton.hpp", "linalg/kernels/krylov.hpp"},
          fmt::format("struct Spec {{\nusing Scalar = {};\nstatic constexpr int block = {}, variables = {}, "
                      "most_unknowns = {};\n}};",
                      device::scalar_name(solver.precision()), solver.layout().block,
                      solver.model().variable_count(), most_unknowns())) {
  const Case& model = solver.model();
  solver.share().ranks.together([&] {
    for (int g = 0; g < std::ssize(model.groups); ++g) {
      const long long size = solver.group(g).registers[0].size();
      const long long squares = model.timing.newton.preconditioned ? size * unknowns(g) : 0;
      if (std::max(squares, (firsts_.back() + size) * linalg::max_basis_size) > INT_MAX)
        throw InputError({model.mesh.file},
                         "the mesh is too large for implicit steps on one rank; use more ranks");
      firsts_.push_back(firsts_.back() + static_cast<int>(size));
    }
  });
}

int Vectors::unknowns(int group) const {
  return solver_.model().groups[group].operators.basis.size() * solver_.model().variable_count();
}

int Vectors::most_unknowns() const {
  int most = 0;
  for (int g = 0; g < std::ssize(solver_.model().groups); ++g) most = std::max(most, unknowns(g));
  return most;
}

Vector Vectors::volumes() const {
  const Case& model = solver_.model();
  std::vector<double> volumes(size());
  for (int g = 0; g < groups(); ++g) {
    const Discretisation& method = model.groups[g];
    const Mapping::Sites sites = method.mapping.sites(method.operators.basis.nodes());
    const std::vector<double> weights = method.operators.basis.weights();
    for (int e = 0; e < model.mesh.groups[g].size(); ++e) {
      const auto metrics = method.mapping.metrics(sites, model.mesh.coordinates(model.mesh.groups[g], e));
      for (int p = 0; p < std::ssize(weights); ++p) {
        volumes[firsts_[g] + solver_.layout().index(e, p * model.variable_count(), unknowns(g))] =
            weights[p] * metrics[p].determinant;
      }
    }
  }
  return {solver_.device(), volumes};
}

void Vectors::load(Register from, Vector& x) {
  for (int g = 0; g < groups(); ++g) {
    const RealView values = solver_.group(g)[from];
    scale_(values.size, {values, scales_, part(x.view(), g)});
  }
}

void Vectors::store(const Vector& x, Register to, View<const float> z, double nudge) {
  for (int g = 0; g < groups(); ++g) {
    const RealView state = solver_.group(g)[to];
    unscale_(state.size, {.x = part(x.view(), g),
                          .z = z.size > 0 ? part(z, g) : z,
                          .nudge = nudge,
                          .scales = scales_,
                          .state = state});
  }
}

}  // namespace fluvia::cfd
