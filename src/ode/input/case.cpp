#include "ode/input/case.hpp"

#include <algorithm>

namespace fluvia::ode {

std::vector<expr::Expr> Dynamics::finished(const std::vector<expr::Expr>& written) const {
  std::vector<std::pair<expr::Expr, expr::Expr>> used;
  for (const expr::Expr node : expr::nodes_of(written)) {
    const auto found = std::ranges::lower_bound(constants, node.id(), {},
                                                [](const auto& entry) { return entry.first.id(); });
    if (found != constants.end() && found->first == node) used.push_back(*found);
  }
  return substitute(with_limits(written, used, epsilon), used);
}

}  // namespace fluvia::ode
