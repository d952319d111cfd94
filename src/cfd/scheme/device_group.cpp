#include "cfd/scheme/device_group.hpp"

#include <algorithm>

namespace fluvia::cfd {

device::RealBuffer zeros(device::Device& device, device::Precision precision, std::size_t count) {
  device::RealBuffer buffer(device, precision, count);
  buffer.zero();
  return buffer;
}

bool rereads_input(const Case& model) {
  return model.turbulence || !model.sources.empty() ||
         std::ranges::any_of(RungeKutta(model.timing).stages, [](const Stage& stage) {
           return stage.of_input != 0 || stage.base == Register::stage;
         });
}

DeviceGroup::DeviceGroup(device::Device& device, device::Precision precision, const Case& model,
                         const MeshShare& share, const Layout& layout, int index,
                         const ElementStates& initial, GhostArrays& ghosts)
    : element_count(Layout::padded(model.mesh.groups[index].size())),
      spec(group_spec(model, layout, precision, index)),
      module(device, "cfd_" + model.mesh.groups[index].topology->name,
             {"cfd/kernels/advance.hpp", "cfd/kernels/diffuse.hpp", "cfd/kernels/pace.hpp",
              "cfd/kernels/shocks.hpp"},
             spec.code),
      advance(module),
      indices(device, spec.indices),
      numbers(device, precision, spec.numbers) {
  module.declare_scratch(std::max(layout.team_bytes, device::usual_scratch_bytes));
  const auto upload = [&](const std::vector<double>& values) {
    return device::RealBuffer(device, precision, values);
  };
  const int blocks = element_count / layout.block;
  const int inner = share.groups[index].inner;
  const int inner_blocks = inner == model.mesh.groups[index].size() ? blocks : inner / layout.block;
  parts = {{{0, inner_blocks}, {inner_blocks, blocks - inner_blocks}}};
  {
    const GroupArrays arrays = lay_out(model, layout, index, ghosts);
    links = {device, arrays.links};
    metric = upload(arrays.metric);
    volume_metric = upload(arrays.volume_metric);
    normals = upload(arrays.normals);
    positions = upload(arrays.positions);
  }
  if (!layout.scratch_fits)
    overflow = zeros(device, precision, static_cast<std::size_t>(element_count) * layout.scratch_rows[index]);
  elements = {{indices, numbers},
              metric,
              volume_metric.empty() ? metric : volume_metric,
              normals,
              links,
              overflow,
              layout.first_trace[index],
              layout.first_ghost};

  registers.push_back(upload(lay_out_states(model, layout, index, initial)));
  const std::size_t size = registers[0].size();
  for (int r = RungeKutta(model.timing).registers; r > 1; --r)
    registers.push_back(zeros(device, precision, size));
  solution_share = element_share(model, share.groups[index], layout,
                                 model.groups[index].operators.basis.size() * model.variable_count());
  if (model.viscous) {
    diffuse.emplace(module);
    if (rereads_input(model)) divergence = zeros(device, precision, size);
  }
  if (model.requests.gradients) gradient = zeros(device, precision, size * model.mesh.dimension);
  if (model.artificial_viscosity) {
    sense.emplace(module);
    viscosity = zeros(device, precision, element_count);
  }
  const Timing& timing = model.timing;
  if (timing.implicit() || timing.controller == Controller::cfl || !timing.step || timing.retries > 0 ||
      timing.steady_tolerance) {
    measure_pace.emplace(module);
    stiffness = zeros(device, precision, element_count);
  }
  if (model.filter) {
    filter.emplace(module);
    entropy = upload(std::vector(element_count, -unbounded<double>()));
    entropy_share = element_share(model, share.groups[index], layout, 1);
  }
}

}  // namespace fluvia::cfd
