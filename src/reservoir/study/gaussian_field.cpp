#include "reservoir/study/gaussian_field.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/FFT>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {
namespace {

/// The correlation at a distance in ranges, and the distance beyond which it is negligible. At one range the
/// last two have fallen to 0.05.
struct Variogram {
  double (*correlation)(double);
  double reach;
};
const std::map<std::string, Variogram> variograms{
    {"spherical", {[](double h) { return h < 1 ? 1 - 1.5 * h + 0.5 * h * h * h : 0; }, 1}},
    {"exponential", {[](double h) { return std::exp(-3 * h); }, 2}},
    {"gaussian", {[](double h) { return std::exp(-3 * h * h); }, 1.5}}};

/// The least length from `wanted` on that has no prime factor above 5.
int quick_length(int wanted) {
  for (int length = wanted;; ++length) {
    int rest = length;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return length;
  }
}

using Spectrum = std::vector<std::complex<double>>;

void fourier_transform(Spectrum& values, const std::array<int, 3>& dimensions, bool inverse) {
  Eigen::FFT<double> fft;
  const Lattice lattice{dimensions};
  for (int axis = 0; axis < 3; ++axis) {
    const int length = dimensions[axis];
    const int stride = lattice.stride(axis);
    Spectrum line(length);
    Spectrum result(length);
    for (int number = 0; length > 1 && number < lattice.size() / length; ++number) {
      const int first = number % stride + number / stride * stride * length;
      for (int k = 0; k < length; ++k) line[k] = values[first + k * stride];
      if (inverse) {
        fft.inv(result.data(), line.data(), length);
      } else {
        fft.fwd(result.data(), line.data(), length);
      }
      for (int k = 0; k < length; ++k) values[first + k * stride] = result[k];
    }
  }
}

}  // namespace

GaussianField::GaussianField(const std::array<int, 3>& dimensions, const std::array<double, 3>& spacing,
                             const Prior& prior, const Location& where) {
  const auto found = variograms.find(to_lower(prior.variogram));
  if (found == variograms.end()) throw InputError(where, "a variogram is spherical, exponential or gaussian");
  const Variogram& variogram = found->second;
  const std::array<double, 3>& ranges = prior.ranges.value();
  if (!std::ranges::all_of(ranges, [](double range) { return range > 0 && std::isfinite(range); }))
    throw InputError(where, "the ranges of a prior must be positive");
  const double cosine = std::cos(prior.azimuth * std::numbers::pi / 180);
  const double sine = std::sin(prior.azimuth * std::numbers::pi / 180);
  const std::array extents{std::hypot(ranges[0] * cosine, ranges[1] * sine),
                           std::hypot(ranges[0] * sine, ranges[1] * cosine), ranges[2]};
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    // A range far beyond the grid is cut off, where that changes little within it.
    const int count = dimensions[axis];
    const int reach =
        static_cast<int>(std::min(std::ceil(variogram.reach * extents[axis] / spacing[axis]), 2.0 * count));
    points *= padded_[axis] = count == 1 ? 1 : quick_length(std::max(count + reach, 2 * reach));
  }
  if (points > std::numeric_limits<int>::max())
    throw InputError(where, "the ranges of this prior are too long for so large a grid");
  require_memory(40 * points, "a prior with these ranges", where);

  const Lattice lattice{padded_};
  Spectrum spectrum(size());
  for (int place = 0; place < size(); ++place) {
    const std::array<int, 3> position = lattice.position(place);
    const auto offset = [&](int axis) {
      return spacing[axis] *
             (2 * position[axis] > padded_[axis] ? position[axis] - padded_[axis] : position[axis]);
    };
    const double along = offset(0) * cosine + offset(1) * sine;
    const double across = offset(1) * cosine - offset(0) * sine;
    spectrum[place] =
        variogram.correlation(std::hypot(along / ranges[0], across / ranges[1], offset(2) / ranges[2]));
  }
  fourier_transform(spectrum, padded_, false);
  // Cutting off leaves a few slightly negative eigenvalues.
  for (const std::complex<double>& eigenvalue : spectrum)
    amplitudes_.push_back(std::max(eigenvalue.real(), 0.0));
  const double variance = std::accumulate(amplitudes_.begin(), amplitudes_.end(), 0.0) / size();
  for (double& amplitude : amplitudes_) amplitude = std::sqrt(amplitude / variance);
}

std::vector<double> GaussianField::correlate(std::span<const double> values) const {
  Spectrum spectrum(values.begin(), values.end());
  fourier_transform(spectrum, padded_, false);
  for (std::size_t k = 0; k < spectrum.size(); ++k) spectrum[k] *= amplitudes_[k];
  fourier_transform(spectrum, padded_, true);
  std::vector<double> result;
  result.reserve(spectrum.size());
  for (const std::complex<double>& value : spectrum) result.push_back(value.real());
  return result;
}

}  // namespace fluvia::reservoir
