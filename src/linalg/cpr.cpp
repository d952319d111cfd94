#include "linalg/cpr.hpp"
#include "linalg/kernels/transposed.hpp"

#include <algorithm>

namespace fluvia::linalg {

struct Cpr::Transposition {
  device::Module module;
  device::Kernel<Transpose> transpose{module};
  device::Kernel<TransposePressureMatrix> transpose_pressure_matrix{module};
  device::Kernel<FormFirstResidual> form_first_residual{module};
  device::Kernel<SpreadPressure> spread_pressure{module};
};

Cpr::Cpr(device::Device& device, BlockMatrix& matrix, View<const float> weights, Border* border,
         bool transposed)
    : device_(device),
      matrix_(matrix),
      weights_(weights),
      border_(border),
      pressure_(device, lay_out_pressure_matrix()),
      multigrid_(device, pressure_, &matrix.sharing()),
      inverse_pivots_(device::Buffer<float>::zeros(device, matrix.diagonal().size())),
      pressure_shift_(device, matrix.unknowns()),
      input_(device, matrix.unknowns()),
      forward_(device::Buffer<float>::zeros(device, matrix.unknowns())),
      output_(device::Buffer<float>::zeros(device, matrix.unknowns())) {
  if (matrix.sharing().split()) rim_ = std::make_unique<Rim>(device, matrix);
  if (!transposed) return;
  transposition_.reset(new Transposition{
      {device, "transposed_cpr", {"linalg/kernels/transposed.hpp"}, block_spec(matrix.block_size())}});
}

Cpr::~Cpr() = default;

SlicedPattern Cpr::lay_out_pressure_matrix() {
  const int cells = matrix_.rows();
  const int rows = cells + (border_ != nullptr ? border_->group_count() : 0);
  const std::vector<Border::Link> links = border_ != nullptr ? border_->links() : std::vector<Border::Link>();
  std::vector<std::pair<int, int>> edges;
  for (const Border::Link& link : links) edges.emplace_back(link.row, cells + link.group);
  const Graph inner = matrix_.pattern().graph();
  const Graph outer = graph_of_edges(rows, edges);
  Graph graph;
  graph.columns.reserve(inner.columns.size() + outer.columns.size());
  for (int i = 0; i < rows; ++i) {
    if (i < cells) graph.columns.insert(graph.columns.end(), inner.row(i).begin(), inner.row(i).end());
    graph.columns.insert(graph.columns.end(), outer.row(i).begin(), outer.row(i).end());
    graph.end_row();
  }
  std::vector<int> stage_starts = {0};
  for (const Stage& stage : matrix_.pattern().stages()) stage_starts.push_back(stage.end);
  if (rows > cells) stage_starts.push_back(rows);
  SlicedPattern pattern(device_, graph, stage_starts);

  const std::vector<int> places = pattern.places_of(graph);
  std::vector<int> in_cell_row;
  std::vector<int> in_own_row;
  for (const auto& [cell, group] : edges) {
    in_cell_row.push_back(places[graph.entry(cell, group)]);
    in_own_row.push_back(places[graph.entry(group, cell)]);
  }
  places_in_cell_row_ = {device_, in_cell_row};
  places_in_own_row_ = {device_, in_own_row};
  return pattern;
}

std::span<const Stage> Cpr::own_stages() const {
  const std::span<const Stage> stages = matrix_.pattern().stages();
  return stages.first(stages.size() - (matrix_.own_rows() < matrix_.rows()));
}

void Cpr::factor() {
  const BlockMatrixView matrix = matrix_.view();
  const DiluView factors = dilu();
  for (const Stage& stage : own_stages()) factor_stage_(stage.count(), {matrix, factors, stage});
}

void Cpr::form_pressure_matrix() {
  form_pressure_matrix_(matrix_.rows(), {matrix_.view(), weights_, pressure_.view()});
  if (border_ != nullptr) {
    border_->form_pressure_entries(pressure_.view(), {places_in_cell_row_, places_in_own_row_}, weights_);
  }
}

void Cpr::apply(bool pressure_stage) {
  const auto launch = [&] {
    if (!pressure_stage) return sweep({});
    if (transposition_) return apply_transposed();
    form_pressure_residual_(matrix_.rows(), {input_, weights_, multigrid_.right_side(), matrix_.rows()});
    multigrid_.cycle();
    if (border_ != nullptr) border_->add_pressure_product(multigrid_.solution(), input_);
    sweep(multigrid_.solution());
  };
  // Messages cannot be recorded.
  rim_ ? launch() : device_.replay(recordings_[pressure_stage], launch);
}

void Cpr::transpose(bool pressure_stage) {
  transposition_->transpose(matrix_.rows(), {matrix_.view()});
  if (pressure_stage)
    transposition_->transpose_pressure_matrix(matrix_.rows(), {matrix_.view(), weights_, pressure_.view()});
}

void Cpr::apply_transposed() {
  sweep({});
  if (rim_) matrix_.sharing().halo().exchange({{output_.view(), matrix_.block_size()}});
  transposition_->form_first_residual(matrix_.rows(),
                                      {matrix_.view(), input_, output_, multigrid_.right_side()});
  if (border_ != nullptr) border_->add_pressure_product(output_, multigrid_.right_side());
  multigrid_.cycle();
  transposition_->spread_pressure(matrix_.rows(), {multigrid_.solution(), weights_, output_, matrix_.rows()});
}

void Cpr::sweep(View<const float> pressure) {
  const DiluView factors = dilu();
  for (const Stage& stage : own_stages())
    forward_stage_(stage.count(), {factors, input_, pressure, forward_, output_, stage});
  if (rim_) rim_->reset_ghosts(output_, pressure);
  const std::span<const Stage> stages = own_stages();
  for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage)
    backward_stage_(stage->count(), {factors, output_, *stage});
}

}  // namespace fluvia::linalg
