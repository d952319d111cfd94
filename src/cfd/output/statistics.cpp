#include "cfd/output/statistics.hpp"

#include <cmath>

namespace fluvia::cfd {
namespace {

Interval joined(std::span<const Interval> signal) {
  Interval whole{0, 0};
  for (const Interval& part : signal) {
    whole.duration += part.duration;
    whole.value += part.duration / whole.duration * (part.value - whole.value);
  }
  return whole;
}

}  // namespace

std::size_t transient_of(std::span<const Interval> signal) {
  std::size_t best = 0;
  double least = INFINITY;
  Interval rest{0, 0};
  double spread = 0;
  for (std::size_t first = signal.size(); first-- > 0;) {
    const double change = signal[first].value - rest.value;
    rest.duration += signal[first].duration;
    rest.value += signal[first].duration / rest.duration * change;
    spread += signal[first].duration * change * (signal[first].value - rest.value);
    if (const double error = spread / (rest.duration * rest.duration);
        2 * first <= signal.size() && error <= least) {
      least = error;
      best = first;
    }
  }
  return best;
}

Estimate estimate_mean(std::span<const Interval> signal) {
  constexpr std::size_t batches = 10;
  constexpr double students_t = 2.262;  // For 95%, with 9 degrees of freedom.
  const Interval whole = joined(signal);
  if (signal.size() < batches) return {whole.value, NAN};
  double variance = 0;
  for (std::size_t k = 0; k < batches; ++k) {
    const std::size_t first = k * signal.size() / batches;
    const Interval batch = joined(signal.subspan(first, (k + 1) * signal.size() / batches - first));
    variance += batch.duration / whole.duration * std::pow(batch.value - whole.value, 2) / (batches - 1);
  }
  return {whole.value, students_t * std::sqrt(variance)};
}

}  // namespace fluvia::cfd
