#include "reservoir/study/search_space.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <random>

#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {
namespace {

/// The mean size of the active cells along I, J and K, in the deck's unit.
std::array<double, 3> mean_spacing(const Case& model) {
  const int cells = model.grid.cell_count();
  const int samples = std::min(cells, 1000);
  std::array<double, 3> spacing{};
  for (long long k = 0; k < samples; ++k) {
    const CellShape shape = model.reporting.mesh->shape(model.grid.cartesian_index[k * cells / samples]);
    for (int axis = 0; axis < 3; ++axis)
      spacing[axis] += shape.size[axis] / model.reporting.units.length / samples;
  }
  return spacing;
}

}  // namespace

std::vector<double> normal_numbers(std::size_t count, int seed, int member, int purpose) {
  std::seed_seq seeds{seed, member, purpose};
  std::mt19937_64 random(seeds);
  std::normal_distribution normal;
  std::vector<double> numbers(count);
  for (double& number : numbers) number = normal(random);
  return numbers;
}

SearchSpace::SearchSpace(const ParameterSpace& space, bool hold_priors) : space_(space) {
  for (const ParameterSpace::Member& member : space.members()) {
    if (member.given.prior && hold_priors) continue;
    Part& part = parts_.emplace_back(Part{
        .member = &member, .first = static_cast<int>(start_.size()), .count = member.end - member.first});
    if (member.given.prior) {
      add_prior(part);
    } else {
      add_bounded(part);
    }
  }
}

void SearchSpace::add_prior(Part& part) {
  const Parameters& given = part.member->given;
  if (!(given.prior->deviation > 0))
    throw InputError(given.where, "the deviation of a prior must be positive");
  if (given.prior->ranges) {
    const Case& model = space_.original().model;
    const std::vector<int> cells = part.member->family->cells();
    if (cells.empty()) throw InputError(given.where, "only the prior of an array by cell has ranges");
    if (model.reporting.mesh->polyhedra() != nullptr)
      throw InputError(given.where, "the ranges of a prior need a grid with I, J and K");
    const GaussianField& field =
        part.field.emplace(model.grid.dimensions, mean_spacing(model), *given.prior, given.where);
    for (const int cell : cells)
      part.places.push_back(
          field.place_of(Lattice{model.grid.dimensions}.position(model.grid.cartesian_index[cell])));
    part.count = field.size();
  }
  start_.insert(start_.end(), part.count, 0);
  lower_.insert(lower_.end(), part.count, -unlimited);
  upper_.insert(upper_.end(), part.count, unlimited);
}

void SearchSpace::add_bounded(const Part& part) {
  for (int k = part.member->first; k < part.member->end; ++k) {
    const double low = space_.lower()[k];
    const double high = space_.upper()[k];
    const auto point_of = [&](double value) {
      return part.member->family->is_logarithmic() ? std::log(value) : (value - low) / (high - low);
    };
    start_.push_back(point_of(space_.start()[k]));
    lower_.push_back(point_of(low));
    upper_.push_back(point_of(high));
  }
}

void SearchSpace::require_bounds() const {
  for (const Part& part : parts_) {
    const Parameters& given = part.member->given;
    for (int k = part.member->first; k < part.member->end && !given.prior; ++k) {
      const double low = space_.lower()[k];
      const double high = space_.upper()[k];
      const double start = space_.start()[k];
      if (!std::isfinite(high - low))
        throw InputError(given.where, "to optimise it, give bounds or factors, or a prior");
      if (low <= 0 && given.kind != "coefficient")
        throw InputError(given.where, "its lower bound must be positive");
      if (low >= high || start < low || start > high)
        throw InputError(given.where, fmt::format("{} starts at {}, and its bounds are {} and {}",
                                                  space_.labels()[k], start, low, high));
    }
  }
}

std::vector<double> SearchSpace::draw(int seed, int member) const {
  std::vector<double> point = start_;
  for (const Part& part : parts_) {
    const int purpose = 1 + static_cast<int>(part.member - space_.members().data());
    if (part.member->given.prior)
      std::ranges::copy(normal_numbers(part.count, seed, member, purpose), point.begin() + part.first);
  }
  return point;
}

std::vector<double> SearchSpace::values_at(std::span<const double> point) const {
  std::vector<double> values = space_.start();
  for (const Part& part : parts_) {
    const std::span own = point.subspan(part.first, part.count);
    const std::vector<double> correlated = part.field ? part.field->correlate(own) : std::vector<double>();
    const std::optional<Prior>& prior = part.member->given.prior;
    const bool is_logarithmic = part.member->family->is_logarithmic();
    for (int k = part.member->first, n = 0; k < part.member->end; ++k, ++n) {
      const double low = space_.lower()[k];
      const double high = space_.upper()[k];
      double& value = values[k];
      if (prior) {
        const double shift = prior->deviation * (part.field ? correlated[part.places[n]] : own[n]);
        value = is_logarithmic ? value * std::exp(shift) : value + shift;
      } else if (own[n] != start_[part.first + n] && !std::isnan(own[n])) {
        value = is_logarithmic ? std::exp(own[n]) : low + (high - low) * own[n];
      }
      value = std::min(std::max(value, low), high);
    }
  }
  return values;
}

void SearchSpace::pull_back(std::span<const double> values, std::span<const double> by_values,
                            std::span<double> gradient) const {
  for (const Part& part : parts_) {
    const std::optional<Prior>& prior = part.member->given.prior;
    const bool is_logarithmic = part.member->family->is_logarithmic();
    std::vector<double> own(part.count);
    for (int k = part.member->first, n = 0; k < part.member->end; ++k, ++n) {
      const double low = space_.lower()[k];
      const double high = space_.upper()[k];
      double slope = is_logarithmic ? values[k] : high - low;
      if (prior) {
        const bool is_clamped = values[k] == low || values[k] == high;
        slope = is_clamped ? 0 : prior->deviation * (is_logarithmic ? values[k] : 1);
      }
      own[part.field ? part.places[n] : n] = by_values[k] * slope;
    }
    std::ranges::copy(part.field ? part.field->correlate(own) : own, gradient.begin() + part.first);
  }
}

double SearchSpace::penalty(std::span<const double> point, std::span<const double> centre,
                            std::span<double> gradient) const {
  double sum = 0;
  for (const Part& part : parts_) {
    for (int k = part.first; k < part.first + part.count && part.member->given.prior; ++k) {
      sum += (point[k] - centre[k]) * (point[k] - centre[k]);
      gradient[k] += 2 * (point[k] - centre[k]);
    }
  }
  return sum;
}

}  // namespace fluvia::reservoir
