#include "cfd/input/case.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace fluvia::cfd {

std::string SeriesRequest::file(double time, int number) const {
  return fmt::format(fmt::runtime(pattern), fmt::arg("t", time), fmt::arg("n", number)) + ".vtu";
}

std::vector<std::string> force_columns(int dimension, bool moments, const std::string& kind) {
  std::vector<std::string> names;
  for (int d = 0; d < dimension; ++d) names.push_back(kind + "xyz"[d]);
  for (int d = dimension == 2 ? 2 : 0; moments && d < 3; ++d) names.push_back("m" + kind + "xyz"[d]);
  return names;
}

long long Case::point_count() const {
  long long count = 0;
  for (std::size_t g = 0; g < groups.size(); ++g)
    count += 1LL * mesh.groups[g].size() * groups[g].operators.basis.size();
  return count;
}

std::vector<std::string> Case::primitive_names() const {
  if (mesh.dimension == 2) return {"rho", "u", "v", "p"};
  return {"rho", "u", "v", "w", "p"};
}

std::vector<std::string> Case::conserved_names() const {
  if (mesh.dimension == 2) return {"rho", "rhou", "rhov", "E"};
  return {"rho", "rhou", "rhov", "rhow", "E"};
}

std::vector<std::string> Case::gradient_names(const std::vector<std::string>& names) const {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    for (int axis = 0; axis < mesh.dimension; ++axis)
      all.push_back(fmt::format("grad_{}_{}", name, "xyz"[axis]));
  }
  return all;
}

std::string Case::describe() const {
  std::vector<std::string> counts;
  for (const ElementGroup& group : mesh.groups)
    counts.push_back(fmt::format("{} {}", group.size(), group.topology->name));
  const std::string span = timing.formulation == Formulation::steady
                               ? "to a steady state"
                               : fmt::format("from t = {} to {}", timing.start, timing.end);
  return fmt::format("{} equations at order {} on {} elements ({} solution points), {}",
                     viscous ? "Navier-Stokes" : "Euler", order, join(counts, " and "), point_count(), span);
}

}  // namespace fluvia::cfd
