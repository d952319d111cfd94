#include "expr/operations.hpp"

#include <cmath>
#include <iterator>

namespace fluvia::expr {
namespace {

#define FLUVIA_VALUE(value) \
  [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return value; }
#define FLUVIA_UNARY(name) \
  { Op::name, #name, 1, #name "({})", FLUVIA_VALUE(std::name(a)) }

constexpr Operation operations[] = {
    {Op::constant, "", 0, "", nullptr},
    {Op::variable, "", 0, "", nullptr},
    {Op::add, "", 2, "{} + {}", FLUVIA_VALUE(a + b)},
    {Op::subtract, "", 2, "{} - {}", FLUVIA_VALUE(a - b)},
    {Op::multiply, "", 2, "{} * {}", FLUVIA_VALUE((a * b))},
    {Op::divide, "", 2, "{} / {}", FLUVIA_VALUE(a / b)},
    {Op::negate, "", 1, "-{}", FLUVIA_VALUE(-a)},
    {Op::pow, "pow", 2, "pow({}, {})", FLUVIA_VALUE(std::pow(a, b))},
    {Op::min, "min", 2, "min({}, {})", FLUVIA_VALUE(a < b ? a : b)},
    {Op::max, "max", 2, "max({}, {})", FLUVIA_VALUE(a > b ? a : b)},
    {Op::atan2, "atan2", 2, "atan2({}, {})", FLUVIA_VALUE(std::atan2(a, b))},
    FLUVIA_UNARY(abs),
    FLUVIA_UNARY(floor),
    FLUVIA_UNARY(ceil),
    FLUVIA_UNARY(sqrt),
    FLUVIA_UNARY(cbrt),
    FLUVIA_UNARY(exp),
    FLUVIA_UNARY(expm1),
    FLUVIA_UNARY(log),
    FLUVIA_UNARY(log1p),
    FLUVIA_UNARY(log10),
    FLUVIA_UNARY(sin),
    FLUVIA_UNARY(cos),
    FLUVIA_UNARY(tan),
    FLUVIA_UNARY(asin),
    FLUVIA_UNARY(acos),
    FLUVIA_UNARY(atan),
    FLUVIA_UNARY(sinh),
    FLUVIA_UNARY(cosh),
    FLUVIA_UNARY(tanh),
    FLUVIA_UNARY(asinh),
    FLUVIA_UNARY(acosh),
    FLUVIA_UNARY(atanh),
    FLUVIA_UNARY(erf),
    {Op::limit, "", 3, "select({}, {}, {})", FLUVIA_VALUE(a != 0 ? b : c)},
    {Op::where, "where", 3, "select({}, {}, {})", FLUVIA_VALUE(a != 0 ? b : c)},
    {Op::less, "", 2, "{} < {}", FLUVIA_VALUE(a < b)},
    {Op::less_equal, "", 2, "{} <= {}", FLUVIA_VALUE(a <= b)},
    {Op::equal, "", 2, "{} == {}", FLUVIA_VALUE(a == b)},
    {Op::both, "", 2, "{} && {}", FLUVIA_VALUE(a != 0 && b != 0)},
    {Op::either, "", 2, "{} || {}", FLUVIA_VALUE(a != 0 || b != 0)},
    {Op::negation, "", 1, "!{}", FLUVIA_VALUE(a == 0)},
};

#undef FLUVIA_UNARY
#undef FLUVIA_VALUE

constexpr bool in_the_order_of_op() {
  for (int i = 0; i < std::ssize(operations); ++i) {
    if (static_cast<int>(operations[i].op) != i) return false;
  }
  return true;
}
static_assert(in_the_order_of_op());

}  // namespace

const Operation& operation(Op op) { return operations[static_cast<int>(op)]; }

}  // namespace fluvia::expr
