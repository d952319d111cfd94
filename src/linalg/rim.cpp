#include "linalg/rim.hpp"

namespace fluvia::linalg {

Rim::Rim(device::Device& device, BlockMatrix& matrix)
    : matrix_(matrix),
      ghosts_(matrix.sharing().ghost_count()),
      module_(device, "rim", {"linalg/kernels/ghosts.hpp"}, block_spec(matrix.block_size())) {
  const Graph graph = matrix.pattern().graph();
  std::vector<int> rows;
  for (int i = 0; i < matrix.own_rows(); ++i) {
    if (!graph.row(i).empty() && graph.row(i).back() >= matrix.own_rows()) rows.push_back(i);
  }
  rows_ = {device, rows};
}

void Rim::start_product(View<float> z) {
  matrix_.sharing().halo().start({{z, matrix_.block_size()}});
  reset_ghosts(z);
}

void Rim::finish_product(View<const float> z, View<double> y) {
  matrix_.sharing().halo().finish();
  add_ghost_product_(rows_.size(), {matrix_.view(), rows_, z, y, matrix_.own_rows()});
  reset_ghosts(y);
}

}  // namespace fluvia::linalg
