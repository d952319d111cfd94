#include "cfd/scheme/device_group.hpp"

namespace fluvia::cfd {

device::RealBuffer zeros(device::Device& device, device::Precision precision, std::size_t count) {
  if (count == 0) return {};
  device::RealBuffer buffer(device, precision, count);
  buffer.zero();
  return buffer;
}

DeviceGroup::DeviceGroup(device::Device& device, device::Precision precision, const Case& model,
                         const Layout& layout, int index, GhostArrays& ghosts)
    : element_count(Layout::padded(model.mesh.groups[index].size())),
      block_count(element_count / layout.block),
      spec(group_spec(model, layout, precision, index)),
      module(device, "cfd_" + model.mesh.groups[index].topology->name,
             {"cfd/kernels/advance.hpp", "cfd/kernels/diffuse.hpp", "cfd/kernels/shocks.hpp"}, spec.code),
      advance(module),
      indices(device, spec.indices),
      numbers(device, precision, spec.numbers) {
  const auto upload = [&](const std::vector<double>& values) {
    return values.empty() ? device::RealBuffer() : device::RealBuffer(device, precision, values);
  };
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

  registers.push_back(upload(initial_state(model, layout, index)));
  const std::size_t size = registers[0].size();
  for (int r = RungeKutta(model.timing).registers; r > 1; --r)
    registers.push_back(zeros(device, precision, size));
  solution_order = file_order(model.mesh.groups[index], layout, static_cast<int>(size / element_count));
  if (model.viscous) {
    diffuse.emplace(module);
    divergence = zeros(device, precision, size);
  }
  if (model.requests.gradients) gradient = zeros(device, precision, size * model.mesh.dimension);
  if (model.artificial_viscosity) {
    sense.emplace(module);
    viscosity = zeros(device, precision, element_count);
  }
  if (model.filter) {
    filter.emplace(module);
    entropy = upload(std::vector(element_count, -unbounded<double>()));
    element_order = file_order(model.mesh.groups[index], layout, 1);
  }
}

}  // namespace fluvia::cfd
