#include "reservoir/study/family.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace fluvia::reservoir {

namespace {

class CoefficientFamily final : public Family {
 public:
  explicit CoefficientFamily(const Parameters& given) { add_knob(given.names.front(), false, given.value); }

  void edit(Draft& draft, std::span<const double> values) const override {
    draft.coefficients.push_back({labels().front(), values.front()});
  }
  int knob_at(const Site&, int) const override { return 0; }
  bool is_logarithmic() const override { return false; }
};

}  // namespace

int Family::add_knob(const std::string& label, bool is_multiplier, double value, int colour) {
  const auto [known, is_new] = parameters_.try_emplace(label, static_cast<int>(labels_.size()));
  if (is_new) {
    labels_.push_back(label);
    start_.push_back(is_multiplier ? 1 : value);
  }
  const double start = start_[known->second];
  knobs_.push_back({known->second, value == start ? 1 : value / start, colour});
  return static_cast<int>(knobs_.size()) - 1;
}

int grouping_of(const Parameters& given, const std::vector<std::string>& choices) {
  const auto fits = [&](const std::string& choice) {
    return given.by.empty() || to_upper(choice) == to_upper(given.by);
  };
  const auto found = std::ranges::find_if(choices, fits);
  if (found == choices.end())
    throw InputError(given.where,
                     fmt::format("by is \"{}\", but must be one of {}", given.by, join(choices, ", ")));
  return static_cast<int>(found - choices.begin());
}

std::vector<int> select_names(const Parameters& given, const std::vector<std::string>& names,
                              const char* kind) {
  std::set<int> selected;
  for (const std::string& pattern : given.names) {
    bool found = false;
    for (int k = 0; k < std::ssize(names); ++k) {
      if (!matches(pattern, names[k])) continue;
      selected.insert(k);
      found = true;
    }
    if (!found)
      throw InputError(given.where,
                       fmt::format("the deck has no {} \"{}\"{}", kind, pattern, suggestion(pattern, names)));
  }
  return {selected.begin(), selected.end()};
}

std::unique_ptr<Family> coefficient_family(const Parameters& given) {
  if (given.names.size() != 1) throw InputError(given.where, "a coefficient has one name");
  return std::make_unique<CoefficientFamily>(given);
}

std::string position_label(const Case& model, int cell) {
  const auto [i, j, k] = Lattice{model.grid.dimensions}.position(model.grid.cartesian_index[cell]);
  return fmt::format("{}_{}_{}", i + 1, j + 1, k + 1);
}

}  // namespace fluvia::reservoir
