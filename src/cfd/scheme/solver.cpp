#include "cfd/scheme/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cfd/scheme/device_group.hpp"
#include "cfd/scheme/eddy_stream.hpp"

namespace fluvia::cfd {
namespace {

/// How many elements go to the host at a time.
constexpr int batch = 256;

int scalar_bytes(device::Precision precision) { return precision == device::Precision::single ? 4 : 8; }

int lane_width(device::Device& device, device::Precision precision) {
  device::Module module(device, "cfd_lane", {"cfd/kernels/block.hpp"},
                        fmt::format("struct Spec {{ using Scalar = {}; }};", device::scalar_name(precision)));
  const device::Kernel<MeasureLane> measure(module);
  device::Buffer<int> width(device, 1);
  measure(1, {width});
  return width.get(0);
}

/// The vectors of Newton's method, the two bases of FGMRES, and the preconditioner.
std::size_t implicit_bytes(const Case& model) {
  constexpr std::size_t for_each_unknown = (14 + 32) * sizeof(double) + 32 * sizeof(float);
  std::size_t bytes = 0;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const std::size_t unknowns =
        std::size_t{1} * model.groups[g].operators.basis.size() * model.variable_count();
    const std::size_t squared = model.timing.newton.preconditioned ? unknowns * sizeof(float) : 0;
    bytes += model.mesh.groups[g].size() * unknowns * (for_each_unknown + squared);
  }
  return bytes;
}

}  // namespace

Solver::Solver(const Case& model, const MeshShare& share, device::Device& device, device::Precision precision,
               const ElementStates& initial, run::StateSet& state)
    : model_(model),
      share_(share),
      precision_(precision),
      layout_(model, lane_width(device, precision), scalar_bytes(precision), device.traits().scratch_bytes),
      module_(device, "cfd", {"cfd/kernels/ghosts.hpp", "cfd/kernels/inspect.hpp"},
              shared_spec(model, layout_, precision)),
      fill_ghosts_(module_),
      measure_error_(module_),
      count_faults_(module_),
      extract_(module_),
      totals_(device, precision, pace_totals),
      wanted_(device, batch) {
  GhostArrays ghosts;
  share.ranks.together([&] {
    for (int g = 0; g < std::ssize(model.groups); ++g)
      groups_.push_back(
          std::make_unique<DeviceGroup>(device, precision, model, share, layout_, g, initial, ghosts));
  });
  halo_ = trace_halo(share, layout_, device, ghosts.remote);
  std::size_t most_points = 0;
  for (int g = 0; g < std::ssize(model.groups); ++g) {
    DeviceGroup& group = *groups_[g];
    state.add(fmt::format("solution_{}", g), group.registers[0], group.solution_share);
    if (model.filter) state.add(fmt::format("entropy_{}", g), group.entropy, group.entropy_share);
    most_points = std::max(most_points, model.groups[g].operators.basis.nodes().size());
  }
  extracted_ = {device, precision, batch * most_points * model.variable_count() * model.mesh.dimension};
  traces_ = zeros(device, precision, layout_.trace_count);
  spare_traces_ = zeros(device, precision, layout_.trace_count);
  if (model.viscous) face_fluxes_ = zeros(device, precision, layout_.trace_count);
  if (model.turbulence)
    host_eddies_.resize(static_cast<std::size_t>(model.turbulence->eddy_count()) *
                        EddyForcing<double>::numbers);
  eddies_ = zeros(device, precision, host_eddies_.size());
  if (const auto& control = model.timing.control)
    tolerances_ = {device, precision,
                   std::vector(control->absolute_tolerance.begin(), control->absolute_tolerance.end())};
  std::vector<double> controls;
  for (const Outlet& outlet : model.outlets) controls.insert(controls.end(), {outlet.first_pressure, 0, 0});
  controls_ = {device, precision, controls};
  if (share.whole_ghosts == 0) return;
  ghost_boundaries_ = {device, ghosts.boundaries};
  ghost_inner_ = {device, ghosts.inner};
  ghost_geometry_ = {device, precision, ghosts.geometry};
  const std::size_t ghost_values = layout_.trace_count - layout_.first_ghost;
  if (model.viscous) ghost_gradients_ = zeros(device, precision, ghost_values * (model.mesh.dimension + 1));
  loss_ = zeros(device, precision, layout_.ghost_count);
  pending_loss_ = zeros(device, precision, layout_.ghost_count);
  ghost_share_ = ghost_share(model, share, layout_);
  state.add("mass_lost", loss_, ghost_share_);
}

Solver::~Solver() = default;

device::Demand Solver::demand(const Case& model, device::Precision precision) {
  const std::size_t d = model.mesh.dimension;
  const std::size_t arrays = RungeKutta(model.timing).registers +
                             (model.viscous && rereads_input(model) ? 1 : 0) +
                             (model.requests.gradients ? d : 0) + (model.timing.retries > 0 ? 2 : 0);
  std::size_t reals = 0;
  for (std::size_t g = 0; g < model.groups.size(); ++g) {
    const std::size_t points = model.groups[g].operators.basis.size();
    const std::size_t faces = model.groups[g].operators.flux_point_count();
    const std::size_t geometry = model.groups[g].affine ? 0 : points * (d * d + 1) + faces * (d + 1);
    const std::size_t traces = faces * (d + (model.filter ? 3 : 2)) * (model.viscous ? 3 : 2);
    reals += model.mesh.groups[g].size() * (points * (d + 2) * arrays + traces + faces + geometry);
  }
  const auto points = static_cast<std::size_t>(model.point_count());
  const bool implicit = model.timing.implicit();
  return {.bytes = reals * scalar_bytes(precision) + (implicit ? implicit_bytes(model) : 0),
          .items = points,
          .double_precision = implicit || precision == device::Precision::double_,
          .host_bytes = 100 * points};  // As measured.
}

void Solver::start(bool resumed) {
  find_traces(Register::solution);
  if (!resumed) filter(Register::solution);
}

void Solver::run_stage(const Stage& stage, bool first, double time, double step) {
  const double now = time + stage.time * step;
  diffuse(stage.input, now, false);
  fill_ghosts(now, false, first ? loss_ : pending_loss_, stage.weight * step);
  advance(stage, first, now, step);
  std::swap(traces_, spare_traces_);
  filter(stage.output);
}

void Solver::fetch(const device::RealBuffer& traces, int width) {
  halo_.start({{traces, width, layout_.block}});
}

void Solver::for_each_part(const std::function<void(const DeviceGroup&, int, int)>& launch) {
  for (const auto& group : groups_) launch(*group, group->parts[0].first, group->parts[0].second);
  halo_.finish();
  for (const auto& group : groups_) launch(*group, group->parts[1].first, group->parts[1].second);
}

void Solver::fill_ghosts(double time, bool for_gradient, RealView old_loss, double duration) {
  fill_ghosts_(layout_.ghost_count, {.boundaries = ghost_boundaries_,
                                     .inner = ghost_inner_,
                                     .geometry = ghost_geometry_,
                                     .controls = controls_,
                                     .gradients = ghost_gradients_,
                                     .traces = traces_,
                                     .face_fluxes = face_fluxes_,
                                     .old_loss = old_loss,
                                     .loss = old_loss.size > 0 ? pending_loss_ : RealView{},
                                     .duration = duration,
                                     .time = time,
                                     .first_ghost = layout_.first_ghost,
                                     .for_gradient = for_gradient});
}

void Solver::diffuse(Register input, double time, bool keep_gradient) {
  fetch(traces_, layout_.trace_width);
  if (!model_.viscous) return;
  fill_ghosts(time, true);
  for (const auto& group : groups_) {
    if (group->sense)
      (*group->sense)(group->element_count, {group->elements.tables, (*group)[input], group->viscosity});
  }
  for_each_part([&](const DeviceGroup& group, int first_block, int blocks) {
    (*group.diffuse)(blocks,
                     {group.elements, group[input], traces_, group.viscosity, group.handover(), face_fluxes_,
                      ghost_gradients_, keep_gradient ? group.gradient : RealView{}, first_block});
  });
  if (!keep_gradient) fetch(face_fluxes_, model_.variable_count());
}

void Solver::advance(const Stage& stage, bool first, double time, double step) {
  if (model_.turbulence) {
    place_eddies(*model_.turbulence, time - model_.timing.start, host_eddies_);
    eddies_.upload(host_eddies_);
  }
  const Register sum = stage.old_sum == Register::none ? Register::none : Register::sum;
  const Register error = stage.error_weight ? Register::error : Register::none;
  for_each_part([&](const DeviceGroup& group, int first_block, int blocks) {
    const Update update{group[stage.input],   group[stage.base],   group[stage.output],
                        group[stage.old_sum], group[sum],          group[first ? Register::none : error],
                        group[error],         stage.of_base,       stage.of_input,
                        stage.of_rate * step, stage.weight * step, stage.error_weight.value_or(0) * step,
                        stage.of_input != 0};
    group.advance(blocks, {group.elements, update, traces_, face_fluxes_, group.handover(), group.positions,
                           eddies_, group.entropy, spare_traces_, time, first_block, false});
  });
}

void Solver::find_traces(Register of) {
  for (const auto& group : groups_) {
    group->advance(group->element_count / layout_.block, {.elements = group->elements,
                                                          .update = {.input = (*group)[of]},
                                                          .entropy = group->entropy,
                                                          .new_traces = traces_,
                                                          .only_traces = true});
  }
}

void Solver::filter(Register which) {
  if (!model_.filter) return;
  for (const auto& group : groups_) {
    (*group->filter)(group->element_count,
                     {group->elements, spare_traces_, traces_, (*group)[which], group->entropy});
  }
  find_traces(which);
}

double Solver::error_norm() {
  const StepControl& control = *model_.timing.control;
  double total = 0;
  for (const auto& owned : groups_) {
    const DeviceGroup& group = *owned;
    measure_error_(group.registers[0].size(), {.error = group[Register::error],
                                               .before = group[Register::solution],
                                               .after = group[Register::stage],
                                               .absolute = tolerances_,
                                               .relative = control.relative_tolerance,
                                               .result = totals_});
    const double value = totals_.get(control.uniform_norm ? 1 : 0);
    total = std::isnan(value) ? INFINITY : control.uniform_norm ? std::max(total, value) : total + value;
  }
  share_.ranks.combine({&total, 1}, control.uniform_norm ? 0 : 1);
  return std::sqrt(control.uniform_norm
                       ? total
                       : total / static_cast<double>(share_.whole_points * model_.variable_count()));
}

void Solver::accept() {
  std::swap(loss_, pending_loss_);
  if (!model_.timing.control) return;
  for (const auto& group : groups_) std::swap(group->registers[0], group->registers[1]);
}

void Solver::find_rate(double time) {
  find_traces(Register::stage);
  diffuse(Register::stage, time, false);
  fill_ghosts(time, false);
  advance({.input = Register::stage, .of_rate = 1, .of_base = 0}, true, time, 1);
}

void Solver::book_outflow(double time, bool first, double duration) {
  fill_ghosts(time, false, first ? loss_ : pending_loss_, duration);
}

void Solver::assign(const ElementStates& states) {
  for (int g = 0; g < std::ssize(groups_); ++g)
    groups_[g]->registers[0].upload(lay_out_states(model_, layout_, g, states));
}

Solver::Pace Solver::measure_pace(Register of, bool has_rate) {
  std::array<double, pace_totals> all{};
  for (const auto& owned : groups_) {
    const DeviceGroup& group = *owned;
    (*group.measure_pace)(group.element_count, {.elements = group.elements,
                                                .solution = group[of],
                                                .rate = group[has_rate ? Register::stage : Register::none],
                                                .stiffness = group.stiffness,
                                                .result = totals_});
    std::array<double, pace_totals> found{};
    totals_.download(found);
    all[residual_total] += found[residual_total];
    for (const int k : {crossing_total, stiffness_total})
      all[k] = std::isnan(found[k]) ? found[k] : std::max(all[k], found[k]);
  }
  share_.ranks.combine(all, crossing_total);
  const auto values = static_cast<double>(share_.whole_points * model_.variable_count());
  return {all[crossing_total], all[stiffness_total], std::sqrt(all[residual_total] / values)};
}

void Solver::prepare(Field field, double time) {
  if (field == Field::solution) return;
  diffuse(Register::solution, time, field == Field::gradient);
  if (field == Field::gradient) return;
  fill_ghosts(time, false);
  advance({.of_rate = 1, .of_base = 0}, true, time, 1);
}

void Solver::visit(Field field, int group, const Visitor& visitor, std::span<const int> elements) {
  std::vector<int> all(elements.empty() ? model_.mesh.groups[group].size() : 0);
  std::iota(all.begin(), all.end(), 0);
  if (elements.empty()) elements = all;
  const int n = model_.variable_count();
  const int points = model_.groups[group].operators.basis.size();
  const int slopes = field == Field::gradient ? n * model_.mesh.dimension : 0;
  for (; !elements.empty(); elements = elements.subspan(std::min<std::size_t>(batch, elements.size()))) {
    const int count = std::min<int>(batch, static_cast<int>(elements.size()));
    wanted_.upload(elements.first(count));
    const auto extract = [&](RealView array, int width) {
      Dense values(count * points, width);
      extract_(count * points * width, {array, wanted_, points * width, extracted_});
      if (width > 0) extracted_.download(values.values);
      return values;
    };
    const Dense states =
        extract((*groups_[group])[field == Field::rate ? Register::stage : Register::solution], n);
    const Dense gradients = extract(groups_[group]->gradient, slopes);
    Dense values(points, n + slopes);
    for (int e = 0; e < count; ++e) {
      for (int p = 0; p < points; ++p) {
        std::ranges::copy(gradients.row(e * points + p),
                          std::ranges::copy(states.row(e * points + p), &values(p, 0)).out);
      }
      visitor(elements[e], values);
    }
  }
}

void Solver::require_finite(double time) {
  share_.ranks.together([&] { require_finite_here(time); });
}

void Solver::require_finite_here(double time) {
  for (int g = 0; g < std::ssize(groups_); ++g) {
    count_faults_(groups_[g]->registers[0].size(), {groups_[g]->registers[0], totals_});
    if (totals_.get(0) == 0) continue;
    visit(Field::solution, g, [&](int element, const Dense& values) {
      if (std::ranges::all_of(values.values, [](double value) { return std::isfinite(value); })) return;
      throw Error(fmt::format(
          "the solution is NaN or infinite at t = {:.6g} in {}; try a shorter dt, or shock-capturing", time,
          model_.mesh.describe(model_.mesh.groups[g], element)));
    });
  }
}

double Solver::mass() {
  double total = 0;
  for (int g = 0; g < std::ssize(groups_); ++g) {
    const Discretisation& method = model_.groups[g];
    const Mapping::Sites sites = method.mapping.sites(method.operators.basis.nodes());
    const std::vector<double> weights = method.operators.basis.weights();
    visit(Field::solution, g, [&](int element, const Dense& values) {
      const auto metrics =
          method.mapping.metrics(sites, model_.mesh.coordinates(model_.mesh.groups[g], element));
      double held = 0;
      for (int p = 0; p < values.rows; ++p) held += weights[p] * metrics[p].determinant * values(p, 0);
      total += held;
    });
  }
  return share_.ranks.sum(total);
}

double Solver::mass_lost() const {
  const std::vector<double> losses = loss_.download();
  return share_.ranks.sum(std::accumulate(losses.begin(), losses.end(), 0.0));
}

}  // namespace fluvia::cfd
