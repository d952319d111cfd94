#include "cfd/scheme/eddy_stream.hpp"

#include <cstdint>

#include "cfd/physics/eddies.hpp"

namespace fluvia::cfd {
namespace {

/// Number `index` of O'Neill's generator PCG-RXS-M-XS (HMC-CS-2014-0905), from PyFR's seed.
std::uint32_t draw(std::uint64_t index) {
  std::uint32_t state = 42;
  std::uint32_t multiplier = 747796405U;
  std::uint32_t increment = 2891336453U;
  for (; index > 0; index /= 2) {  // Jumps ahead by squaring.
    if (index % 2 == 1) state = state * multiplier + increment;
    increment *= multiplier + 1;
    multiplier *= multiplier;
  }
  const std::uint32_t word = (state ^ (state >> (4 + (state >> 28)))) * 277803737U;
  return word ^ (word >> 22);
}

double fraction(std::uint32_t bits) { return std::ldexp(bits >> 8, -24); }

}  // namespace

void place_eddies(const Turbulence& slab, double elapsed, std::span<double> eddies) {
  const int count = slab.eddy_count();
  for (int k = 0; k < count; ++k) {
    // As one eddy leaves the slab, the next enters it elsewhere.
    const double crossings = elapsed * slab.speed / (2 * slab.radius) - fraction(draw(k));
    const auto generation = static_cast<std::uint64_t>(std::max(crossings, 0.0));
    const std::uint64_t first = count + 2 * (generation * count + k);
    const std::uint32_t last_bits = draw(first + 1);
    const auto eddy = eddies.subspan(static_cast<std::size_t>(k) * EddyForcing<double>::numbers);
    eddy[0] = slab.radius * (2 * (crossings - static_cast<double>(generation)) - 1);
    eddy[1] = slab.height * (fraction(draw(first)) - 0.5);
    eddy[2] = slab.width * (fraction(last_bits) - 0.5);
    for (int d = 0; d < 3; ++d) eddy[3 + d] = crossings < 0 ? 0 : (last_bits >> (5 + d)) % 2 == 1 ? -1 : 1;
  }
}

}  // namespace fluvia::cfd
