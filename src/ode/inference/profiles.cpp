#include "ode/inference/profiles.hpp"

#include <algorithm>

namespace fluvia::ode {
namespace {

/// Walks one side in steps of about equal height. The height is the root of the rise of chi square over the
/// threshold, so it is 1 at the edge, and proportional to the distance for a linear model.
class ProfileWalk {
 public:
  ProfileWalk(const Inference& inference, const Search& best, int index, int sign, const Point& covariance,
              double threshold)
      : unknowns_(inference.unknowns),
        index_(index),
        sign_(sign),
        threshold_(threshold),
        side_{{best}},
        heading_(covariance.size()) {
    const Unknown& unknown = unknowns_[index];
    const double size = unknown.logarithmic || best.point[index] == 0 ? 1 : std::abs(best.point[index]);
    const double reach = std::sqrt(threshold * covariance[index]);
    const double range = unknown.highest() - unknown.lowest();
    length_ = std::min(rise_of_a_step * (std::isfinite(reach) ? reach : size), range / 10);
    if (unknown.logarithmic) length_ = std::min(length_, 0.5);
    farthest_ = unknown.logarithmic ? 14 : 1e6 * std::max(size, length_);
    for (std::size_t k = 0; std::isfinite(reach) && k < heading_.size(); ++k)
      heading_[k] = covariance[k] / covariance[index];
    heading_[index] = 1;
  }

  const ProfileSide& side() const { return side_; }

  bool is_over() const {
    const Search& last = side_.points.back();
    const double at = last.point[index_];
    const bool at_bound = sign_ < 0 ? at <= unknowns_[index_].lowest() : at >= unknowns_[index_].highest();
    return at_bound || height_of(last) > 1 + rise_of_a_step ||
           std::abs(at - side_.points[0].point[index_]) > farthest_ || setbacks_ > most_setbacks;
  }

  /// The others start where the valley would be if it went straight on.
  Search next() const {
    Search search{.point = side_.points.back().point, .fixed = index_};
    for (std::size_t k = 0; k < heading_.size(); ++k)
      search.point[k] = std::clamp(search.point[k] + sign_ * length_ * heading_[k], unknowns_[k].lowest(),
                                   unknowns_[k].highest());
    return search;
  }

  void learn(const Search& search) {
    const Search& last = side_.points.back();
    const double rise = height_of(search) - height_of(last);
    const double moved = search.point[index_] - last.point[index_];
    const bool is_too_high = rise > 2.5 * rise_of_a_step && setbacks_ < most_setbacks;
    if (search.has_failed() || is_too_high || moved == 0) {
      ++setbacks_;
      length_ /= 3;
      return;
    }
    if (height_of(search) >= 1 && std::isnan(side_.edge))
      side_.edge = last.point[index_] + moved * (1 - height_of(last)) / rise;
    for (std::size_t k = 0; k < heading_.size(); ++k) heading_[k] = (search.point[k] - last.point[k]) / moved;
    length_ *= rise_of_a_step / std::max(rise, rise_of_a_step / 2);
    side_.points.push_back(search);
  }

 private:
  static constexpr double rise_of_a_step = 0.15;
  static constexpr int most_setbacks = 20;

  double height_of(const Search& search) const {
    return std::sqrt(std::max(search.misfit.chi_square - side_.points[0].misfit.chi_square, 0.0) /
                     threshold_);
  }

  const std::vector<Unknown>& unknowns_;
  int index_;
  int sign_;
  double threshold_;
  ProfileSide side_;
  Point heading_;  ///< How each coordinate changes with the walk's own.
  double length_;
  double farthest_;
  int setbacks_ = 0;
};

}  // namespace

std::vector<ProfileSide> follow_profiles(Runner& runner, const Search& best,
                                         const std::vector<Point>& covariance, double threshold) {
  constexpr int most_rounds = 100;
  std::vector<ProfileWalk> walks;
  for (int k = 0; k < std::ssize(best.point); ++k) {
    for (const int sign : {-1, 1})
      walks.emplace_back(runner.inference(), best, k, sign, covariance[k], threshold);
  }
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<ProfileWalk*> going;
    std::vector<Search> searches;
    for (ProfileWalk& walk : walks) {
      if (walk.is_over()) continue;
      going.push_back(&walk);
      searches.push_back(walk.next());
    }
    if (going.empty()) break;
    minimise(runner, searches);
    for (std::size_t k = 0; k < going.size(); ++k) going[k]->learn(searches[k]);
  }
  std::vector<ProfileSide> sides;
  for (const ProfileWalk& walk : walks) sides.push_back(walk.side());
  return sides;
}

}  // namespace fluvia::ode
