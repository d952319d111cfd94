#include "reservoir/adjoint/cell_adjoint.hpp"

#include <algorithm>

#include "reservoir/adjoint/kernels/seeded_assembly.hpp"

namespace fluvia::reservoir {

namespace {

/// The arrays that the adjoint follows. The ratios come first.
std::vector<View<double>*> remembered(MemoryView& memory) {
  std::vector<View<double>*> arrays{&memory.ratios, &memory.scans, &memory.peak_oil, &memory.compaction};
  for (View<double>& of_module : memory.of_modules.data) arrays.push_back(&of_module);
  return arrays;
}

/// Empty for an input that is no plane of the cells in every step.
View<const double> plane_of(const CellsView& cells, const InputPlane& input) {
  const auto plane = [&](View<const double> array) {
    return array.slice(input.second * cells.count, cells.count);
  };
  switch (input.first) {
    case Input::pore_volume: return cells.pore_volume;
    case Input::rock_volume: return cells.rock_volume;
    case Input::heat_capacity: return cells.rock_heat_capacity;
    case Input::end_point: return plane(cells.end_points);
    case Input::coefficient: return plane(cells.coefficients);
    default: return {};
  }
}

}  // namespace

struct CellAdjoint::SeededKernels {
  explicit SeededKernels(const Cells& cells)
      : module(cells.device(), "adjoint_seeds",
               cells.graph().headers({"reservoir/adjoint/kernels/seeded_assembly.hpp"}),
               cells.graph().spec()) {}

  device::Module module;
  device::Kernel<SeedFlow> seed_flow{module};
  device::Kernel<SeedSandfaces> seed_sandfaces{module};
  device::Kernel<PullBackMatrix> pull_back_matrix{module};
};

CellAdjoint::CellAdjoint(const Case& model, Simulator& simulator, const std::set<InputPlane>& wanted)
    : model_(model),
      cells_(simulator.cells()),
      equations_(simulator.equations()),
      wells_(simulator.wells().system()),
      wanted_(wanted),
      regions_(cells_.device(), cells_.renumbered(summed_regions(model))),
      sum_bars_(cells_.device(), std::size_t{region_sum_count} * simulator.sums().region_count()) {
  const CellsView& view = cells_.view();
  device::Device& device = cells_.device();
  unknown_bars_ = add_sets({view.unknowns}, pressure_unit);
  std::vector<View<const double>> arrays;
  MemoryView memory = view.memory;
  for (const View<double>* array : remembered(memory)) arrays.push_back(*array);
  memory_bars_ = add_sets(arrays);
  later_memory_bars_ = device::Buffer<double>::zeros(device, memory_bars_.size());
  no_memory_bars_ = device::Buffer<double>::zeros(device, memory_bars_.size());
  arrays.clear();
  for (const InputPlane& input : wanted) arrays.push_back(plane_of(view, input));
  input_bars_ = add_sets(arrays);
  if (std::ranges::count(wanted, Input::face, &InputPlane::first) > 0) {
    face_bars_ = device::Buffer<double>::zeros(device, std::size_t{1} * face_number_count(cells_.features()) *
                                                           equations_.faces().transmissibility.size);
  }
  if (sets_.size() > 1) seeded_ = std::make_shared<SeededKernels>(cells_);
}

/// Returns the bars of all their planes, in order.
device::Buffer<double> CellAdjoint::add_sets(const std::vector<View<const double>>& arrays,
                                             double first_unit) {
  const int count = cells_.count();
  const int b = cells_.features().components();
  std::vector<View<const double>> planes;
  for (const View<const double>& array : arrays) {
    for (int first = 0; first < array.size; first += count) planes.push_back(array.slice(first, count));
  }
  planes.resize((planes.size() + b - 1) / b * b);
  auto bars = device::Buffer<double>::zeros(cells_.device(), planes.size() * count);
  for (int first = 0; first < std::ssize(planes); first += b) {
    SeedSet& set = sets_.emplace_back(SeedSet{{{}, first_unit}, bars.view().slice(first * count, b * count)});
    std::copy_n(planes.begin() + first, b, set.seeds.planes.data);
  }
  return bars;
}

MemoryView CellAdjoint::in_shape_of_memory(View<double> planes) const {
  MemoryView shaped = cells_.view().memory;
  shaped.dispersion = {};
  int first = 0;
  for (View<double>* array : remembered(shaped)) {
    *array = planes.slice(first, array->size);
    first += array->size;
  }
  return shaped;
}

void CellAdjoint::pull_back_reports(const ReportBars& bars) {
  std::vector<double> sums(sum_bars_.size());
  for (std::size_t k = 0; k < sums.size(); ++k) {
    const std::size_t region = k / region_sum_count;
    sums[k] = bars.field[k % region_sum_count] +
              (bars.regions.empty() ? 0 : bars.regions[region][k % region_sum_count]);
  }
  if (bars.probes.empty() && std::ranges::count(sums, 0.0) == std::ssize(sums)) return;
  sum_bars_.upload(sums);
  const int count = upload_probes(bars.probes);
  for (const SeedSet& set : sets_) {
    pull_back_reports_(cells_.count(), {.cells = cells_.view(),
                                        .seeds = set.seeds,
                                        .regions = regions_,
                                        .sum_bars = sum_bars_,
                                        .probed = probed_.view().slice(0, count),
                                        .probe_bars = probe_bars_,
                                        .bars = set.bars});
  }
}

int CellAdjoint::upload_probes(const std::vector<Probe>& probes) {
  std::vector<Probed> probed;
  std::vector<double> planes;
  for (const Probe& probe : probes) {
    if (!cells_.domain().owns(probe.cell)) continue;
    const auto is_same = [&](const Probed& known) {
      return known.property == probe.property && known.phase == probe.phase;
    };
    const std::size_t plane = std::ranges::find_if(probed, is_same) - probed.begin();
    if (plane == probed.size()) {
      probed.push_back({probe.property, probe.phase});
      planes.resize(probed.size() * cells_.count());
    }
    planes[plane * cells_.count() + cells_.ordering().renumbered[probe.cell]] += probe.bar;
  }
  if (std::ssize(probed) > probed_.size()) {
    probed_ = {cells_.device(), probed.size()};
    probe_bars_ = {cells_.device(), planes.size()};
  }
  probed_.upload(probed);
  probe_bars_.upload(planes);
  return static_cast<int>(probed.size());
}

void CellAdjoint::turn_memory_back() {
  later_memory_bars_.copy_from(memory_bars_);
  memory_bars_.zero();
}

void CellAdjoint::pull_back_step(const SeedSet& set, const Multipliers& own, const Multipliers& next,
                                 bool with_memory) {
  pull_back_step_(cells_.count(),
                  {cells_.view(), set.seeds, own, next,
                   in_shape_of_memory(with_memory ? later_memory_bars_ : no_memory_bars_), set.bars});
}

void CellAdjoint::pull_back_faces(View<const double> multipliers) {
  pull_back_faces_(
      face_bars_.empty() ? 0 : cells_.count(),
      {equations_.flow(), equations_.faces(), equations_.matrix().pattern().view(), multipliers, face_bars_});
}

void CellAdjoint::pull_back_transport(const SeedSet& set, View<const double> multipliers) {
  seeded_->seed_flow(cells_.count(), {cells_.view(), set.seeds, equations_.flow(), equations_.system()});
  equations_.add_transport();
  seeded_->pull_back_matrix(cells_.count(), {equations_.matrix().view(), multipliers, set.bars});
}

void CellAdjoint::evaluate_sandfaces(const SeedSet& set) {
  if (&set == &unknowns()) return wells_.evaluate_sandfaces();
  const EvaluateSandfaces plain = wells_.sandface_evaluation();
  seeded_->seed_sandfaces(plain.slot_cells.size, {plain, set.seeds});
}

std::vector<double> CellAdjoint::fetch_plane(const device::Buffer<double>& bars, int plane,
                                             double unit) const {
  std::vector<double> values(cells_.count());
  bars.download(values, plane * values.size());
  std::vector<double> ordered(model_.grid.cell_count());
  for (int place = 0; place < cells_.domain().own_count(); ++place)
    ordered[cells_.ordering().original[place]] = values[place] / unit;
  cells_.ranks().sum(ordered);
  return ordered;
}

void CellAdjoint::fetch(Inputs& bars) const {
  int seeded = 0;
  for (const auto& [input, plane] : wanted_) {
    if (input <= Input::coefficient) bars[{input, plane}] = fetch_plane(input_bars_, seeded++);
    if (input == Input::initial_unknown)
      bars[{input, plane}] = fetch_plane(unknown_bars_, plane, plane == 0 ? pressure_unit : 1);
    if (input == Input::initial_ratio) bars[{input, plane}] = fetch_plane(memory_bars_, plane);
  }
  if (face_bars_.empty()) return;
  const std::vector<double> sides = face_bars_.download();
  const linalg::Graph graph = cells_.domain().graph(model_.grid);
  const FacePlaces place_of(graph, equations_.matrix().pattern(), cells_.ordering());
  for (int number = 0; number < face_number_count(cells_.features()); ++number) {
    const double* plane = sides.data() + std::ptrdiff_t{number} * equations_.faces().transmissibility.size;
    std::vector<double>& of_faces = bars[{Input::face, number}];
    const auto side = [&](int own, int other) {
      return cells_.domain().owns(own) ? plane[place_of(own, other)] : 0;
    };
    for (const Face& face : model_.grid.faces) {
      const double unit = number == face_transmissibility ? face.transmissibility : 1;
      of_faces.push_back(unit > 0 ? (side(face.first, face.second) + side(face.second, face.first)) / unit
                                  : 0);
    }
    cells_.ranks().sum(of_faces);
  }
}

}  // namespace fluvia::reservoir
