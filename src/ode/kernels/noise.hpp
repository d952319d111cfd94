#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw 2011). It scrambles a counter under a key, so
/// a random number needs no state and is the same on every device.
template <class Words>
FLUVIA_FN Array<Words, 2> threefry(Array<Words, 2> x, unsigned key_0, unsigned key_1) {
  const auto round = [&](unsigned turn) {
    x[0] += x[1];
    const Words turned = (x[1] << Words(turn)) | (x[1] >> Words(32 - turn));
    x[1] = (turned | x[0]) - (turned & x[0]);  // Exclusive or.
  };
  unsigned key_2 = key_0 ^ key_1 ^ 0x1BD11BDAU;
  x[0] += Words(key_0);
  x[1] += Words(key_1);
  FLUVIA_UNROLL
  for (unsigned group = 1; group <= 5; ++group) {
    const bool odd = group % 2 == 1;
    round(odd ? 13 : 17);
    round(odd ? 15 : 29);
    round(odd ? 26 : 16);
    round(odd ? 6 : 24);
    const unsigned used = key_0;
    key_0 = key_1;
    key_1 = key_2;
    key_2 = used;
    x[0] += Words(key_0);
    x[1] += Words(key_1 + group);
  }
  return x;
}

/// Sets each white noise to its mean over the next step, which has length `h`: a normal number of variance
/// 1 / h. An explicit Euler step is then that of Euler and Maruyama. The numbers depend only on the seed, the
/// path, and the count of `steps` so far.
template <class Spec, class Lane>
FLUVIA_FN void draw_noise(const Batch& batch, const typename Lane::Real& steps, const typename Lane::Real& h,
                          System<Spec, Lane>& system) {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Words = typename Lane::template Of<unsigned>;
  const auto word = [](const Real& count) { return convert<unsigned>(convert<int>(count)); };
  const auto uniform = [](const Words& bits) {
    return (convert<Scalar>(convert<int>(bits >> Words(1U))) + Scalar(0.5F)) * Scalar(0x1p-31F);
  };
  const Array<Words, 2> counter{{word(system.p[Spec::path_input]), word(steps)}};
  for (int k = 0; k < Spec::noises; k += 2) {
    // Box and Muller's transform.
    const Array<Words, 2> bits = threefry(counter, batch.seed, k / 2);
    const Real radius = sqrt(max(-2 * log(uniform(bits[0])), 0) / h);
    const Real angle = Scalar(6.283185307179586) * uniform(bits[1]);
    system.p[Spec::first_noise + k] = radius * cos(angle);
    if (k + 1 < Spec::noises) system.p[Spec::first_noise + k + 1] = radius * sin(angle);
  }
}

}  // namespace fluvia::ode
