#include "reservoir/simulation/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {
namespace {

std::string text_of(const Property& property) {
  if (const auto* corey = std::get_if<Corey>(&property.definition))
    return fmt::format("Corey({}, {}, {}, {})", corey->residual, corey->full, corey->end_point,
                       corey->exponent);
  if (const auto* let = std::get_if<Let>(&property.definition))
    return fmt::format("Let({}, {}, {}, {}, {}, {})", let->residual, let->full, let->end_point, let->l,
                       let->e, let->t);
  return std::get<std::string>(property.definition);
}

/// Whether a vector's well, connection or group is defined. Until then its values are zero.
bool has_owner(const SummaryVector& vector, const Case& model, const FieldState& field) {
  const Schedule& schedule = model.schedule;
  if (vector.name.empty() || vector.mnemonic[0] == 'L') return true;
  if (vector.mnemonic[0] == 'G')
    return field
               .groups[std::ranges::find(schedule.group_names, vector.name) - schedule.group_names.begin()] !=
           nullptr;
  const Well* const well = field.wells[schedule.well_numbers.at(vector.name)].get();
  if (well == nullptr || vector.mnemonic[0] != 'C') return well != nullptr;
  return std::ranges::any_of(well->connections, [&](const Connection& connection) {
    return model.grid.address(well->local_grid, connection.position) == vector.number - 1;
  });
}

/// `time` is in the deck's unit.
std::map<std::string, std::string> past_of(const Case& model, double time) {
  const Schedule& schedule = model.schedule;
  Timeline timeline(model);
  std::string steps;
  double start = 0;
  for (int step = 0; step < schedule.step_count() && start < time; ++step) {
    timeline.advance();
    start = schedule.report_times[step] / model.scales.time;
    // The step in which the time lies may still end anywhere.
    steps += fmt::format("{} to {}\n", schedule.checksums[step], start <= time ? start : unlimited);
  }
  const Summary summary(model);
  std::set<std::string> labels;
  for (const SummaryVector& vector : summary.vectors()) {
    if (has_owner(vector, model, *timeline.state())) labels.insert(vector.label);
  }
  return {{"the schedule", steps},
          {"the list of summary vectors", join({labels.begin(), labels.end()}, " ")}};
}

}  // namespace

std::map<std::string, std::string> keys_of(const std::vector<Property>& properties) {
  std::map<std::string, std::string> keys;
  for (const Property& property : properties) keys["the property " + property.name] += text_of(property);
  return keys;
}

std::map<std::string, std::string> keys_of(const LoadedDeck& deck) {
  std::map<std::string, std::string> keys;
  for (const auto& [name, checksum] : deck.checksums) keys[name] = fmt::format("checksum {:08x}", checksum);
  return keys;
}

std::string whole_schedule(const Schedule& schedule) {
  std::string text = fmt::format("{} report steps", schedule.step_count());
  for (int step = 0; step < schedule.step_count(); ++step)
    text += fmt::format("\n{} {}", schedule.checksums[step], schedule.report_times[step]);
  return text;
}

run::Job job_of(const LoadedDeck& deck, const std::vector<Property>& properties) {
  const Case& model = deck.model;
  run::Job job{.files = deck.files,
               .free_keys = {"newton.*", "step.*", "linear.reduction", "linear.max_iterations", "output.*",
                             "tuning", "properties.print", whole_schedule_key},
               .free_files = deck.files,
               .past = [&model](double time) { return past_of(model, time); },
               .end = model.schedule.end() / model.scales.time};
  job.keys = keys_of(deck);
  job.keys.merge(keys_of(properties));
  if (model.schedule.begin > 0) {
    const std::vector<double>& pressures = model.initial.pressure;
    job.keys["RESTART"] = fmt::format(
        "after {} s, at a mean pressure of {} Pa", model.schedule.begin,
        std::accumulate(pressures.begin(), pressures.end(), 0.0) / static_cast<double>(pressures.size()));
  }

  // Cells keep a memory for these from the start, but only if the schedule ever needs it.
  const Capacity& needs = model.capacity;
  const bool dissolves = model.dissolved_gas || (model.storage && model.storage->dissolves);
  const bool vaporises = model.vaporised_oil || (model.storage && model.storage->vaporises);
  if ((dissolves && needs.limits_dissolution) || (vaporises && needs.limits_vaporisation))
    job.keys["DRSDT or DRVDT"] = "in the schedule";
  if (needs.convection) job.keys["DRSDTCON"] = "in the schedule";
  if ((dissolves && needs.hinders_dissolution) || (vaporises && needs.hinders_vaporisation))
    job.keys["VAPPARS"] = "in the schedule";
  return job;
}

}  // namespace fluvia::reservoir
