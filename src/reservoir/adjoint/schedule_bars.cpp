#include "reservoir/adjoint/schedule_bars.hpp"

#include "reservoir/adjoint/differences.hpp"
#include "reservoir/adjoint/periods.hpp"

namespace fluvia::reservoir {
namespace {

/// An assignment between two steps cuts a quantity off from its past.
void drop_assigned(const QuantityValues& updated, const QuantityValues& used, QuantityValues& bars) {
  for (auto& [name, of_owners] : bars) {
    const bool is_known = updated.contains(name) && used.contains(name);
    for (std::size_t k = 0; k < of_owners.size(); ++k) {
      if (!is_known || updated.at(name)[k] != used.at(name)[k]) of_owners[k] = 0;
    }
  }
}

/// The bar of the logarithm of the factor in one batch of commands.
double bar_of_scaling(const Case& model, std::span<const OwnCommands> own_commands, std::size_t batch,
                      const std::vector<double>& factor_bars) {
  // All that follows is in proportion to the factor, or independent of it.
  std::vector<OwnCommands> doubled(own_commands.begin(), own_commands.end());
  auto& scaling = std::get<ScaleWellIndex>(doubled[batch].commands.front().command);
  scaling.factor *= 2;
  const int w = model.schedule.well_numbers.at(scaling.wells);
  const WellLayout layout(model);
  const std::vector<Period> before = periods_of(model, own_commands);
  const std::vector<Period> after = periods_of(model, doubled);
  double bar = 0;
  for (std::size_t period = own_commands[batch].step + batch + 1; period < before.size(); ++period) {
    const std::vector<Connection>& connections = before[period].field->wells[w]->connections;
    for (std::size_t k = 0; k < connections.size(); ++k) {
      const double change = after[period].field->wells[w]->connections[k].factor - connections[k].factor;
      bar += change * factor_bars[period * layout.slot_count() + layout.slot_of(w, connections[k])];
    }
  }
  return bar;
}

}  // namespace

void pull_back_quantities(const UserQuantities& quantities, const StepRecord& step, const StepRecord* next,
                          const QuantityValues& reported, QuantityValues& bars, Demands& demands) {
  QuantityValues later = std::exchange(bars, {});
  if (!step.quantities.field || (later.empty() && reported.empty())) return;
  QuantityUpdate update = step.quantities;
  const QuantityValues updated = quantities.evaluate(update);
  if (next != nullptr) drop_assigned(updated, next->quantities.before, later);
  for (const auto& [name, own] : reported) {
    later[name].resize(own.size());
    for (std::size_t k = 0; k < own.size(); ++k) later[name][k] += own[k];
  }
  std::erase_if(later, [&](const auto& entry) { return !updated.contains(entry.first); });

  const auto change = [&] {
    const QuantityValues now = quantities.evaluate(update);
    double sum = 0;
    for (const auto& [name, own] : later) {
      for (std::size_t k = 0; k < own.size(); ++k) {
        if (own[k] != 0 && !std::isnan(updated.at(name)[k]))
          sum += own[k] * (now.at(name)[k] - updated.at(name)[k]);
      }
    }
    return sum;
  };
  for (auto& [name, values] : update.before) {
    bars[name].resize(values.size());
    add_slopes(values, bars[name], change);
  }
  for (auto& [key, values] : update.vectors) {
    std::vector<double> slopes(values.size());
    add_slopes(values, slopes, change);
    for (std::size_t column = 0; column < slopes.size(); ++column) {
      if (slopes[column] != 0) demands.vectors.push_back({&quantities.summary(key), column, slopes[column]});
    }
  }
}

void pull_back_productivities(const Case& model, std::span<const OwnCommands> own_commands, double time,
                              std::vector<double>& factor_bars, std::vector<Probe>& probes) {
  for (std::size_t batch = own_commands.size(); batch-- > 0;) {
    const OwnCommands& own = own_commands[batch];
    if (own.time != time || own.index_terms.empty()) continue;
    const WellLayout layout(model);
    const int w =
        model.schedule.well_numbers.at(std::get<ScaleWellIndex>(own.commands.front().command).wells);
    const double index_bar =
        -bar_of_scaling(model, own_commands, batch, factor_bars) / productivity_index(own.index_terms);
    for (const IndexTerm& term : own.index_terms) {
      const double logarithm_bar = index_bar * term.value();
      if (logarithm_bar == 0) continue;
      factor_bars[(own.step + batch) * layout.slot_count() + layout.slot_of(w, term.cell)] +=
          logarithm_bar / term.factor;
      for (const IndexTerm::Sample& sample : term.samples)
        probes.push_back({term.cell, sample.property, sample.phase, logarithm_bar / sample.value});
    }
  }
}

}  // namespace fluvia::reservoir
