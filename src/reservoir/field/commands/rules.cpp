#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {

void act(Batch& batch, const ScaleFaces& command) { batch.state.face_scalings.push_back(command.faces); }

void act(Batch& batch, const SetPressureAveraging& command) { batch.state.averaging = command.averaging; }

void act(Batch& batch, const DefineLiftTable& command) {
  auto& tables = command.for_producers ? batch.state.production_tables : batch.state.injection_tables;
  tables[command.number] = command.table;
}

void act(Batch& batch, const LimitDissolution& command) {
  TransferRules& rules = batch.state.transfer;
  rules.max_dissolution_rate = command.rate;
  rules.limit_only_with_free_gas = command.only_with_free_gas;
  rules.regional_dissolution_rates = command.regional_rates;
  rules.convection_factors = command.convection_factors;
  rules.vaporisation_exponent = rules.dissolution_exponent = 0;
}

void act(Batch& batch, const LimitVaporisation& command) {
  TransferRules& rules = batch.state.transfer;
  rules.max_vaporisation_rate = command.rate;
  rules.regional_vaporisation_rates = command.regional_rates;
  rules.vaporisation_exponent = rules.dissolution_exponent = 0;
}

void act(Batch& batch, const HinderTransfer& command) {
  batch.state.transfer = {.vaporisation_exponent = command.vaporisation_exponent,
                          .dissolution_exponent = command.dissolution_exponent};
}

void act(Batch& batch, const SetTuning& command) {
  const auto take = [](auto& value, const auto& given) {
    if (given) value = *given;
  };
  Tuning& tuning = batch.state.tuning;
  take(tuning.next_step, command.next_step);
  take(tuning.max_step, command.max_step);
  take(tuning.step_after_well_change, command.step_after_well_change);
  take(tuning.max_growth, command.max_growth);
  take(tuning.growth_after_cut, command.growth_after_cut);
  take(tuning.cut_factor, command.cut_factor);
  take(tuning.max_newton_iterations, command.max_newton_iterations);
}

void act(Batch& batch, const SetNextStep& command) {
  Tuning& tuning = batch.state.tuning;
  tuning.next_step = command.step;
  tuning.step_after_reports = command.after_all_reports ? tuning.next_step : std::nullopt;
}

}  // namespace fluvia::reservoir
