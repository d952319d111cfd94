#include "linalg/amg/coarse_space.hpp"
#include "linalg/amg/across_ranks.hpp"

namespace fluvia::linalg {
namespace {

/// The recipes for `left` times `right`. `row_of(item)` is the row of `left` that an item takes, and
/// `mark(row, entry_of)` notes, for each column of that row of the product, where it is summed. Rows of
/// `right` count as `least` entries long, and what fills them up is added to the first entry.
template <class RowOf, class Mark>
CoarseSpace::RecipeBuffers write_recipes(device::Device& device, const HostMatrix& left, const Graph& right,
                                         int columns, std::size_t least, RowOf row_of, Mark mark) {
  std::size_t terms = 0;
  for (int i = 0; i < left.rows(); ++i)
    left.for_each_entry(i, [&](int k, float) { terms += std::max(right.row(k).size(), least); });
  std::vector<unsigned char> bytes;
  bytes.reserve(terms + terms / 16);
  std::vector<int> starts(left.rows());
  std::vector<int> entry_of(columns);
  for (int item = 0; item < left.rows(); ++item) {
    starts[item] = static_cast<int>(bytes.size());
    mark(row_of(item), entry_of);
    left.for_each_entry(row_of(item), [&](int k, float) {
      for (const int j : right.row(k)) {
        int entry = entry_of[j];
        for (; entry >= Recipes::carry; entry -= Recipes::carry) bytes.push_back(Recipes::carry);
        bytes.push_back(entry);
      }
      for (std::size_t e = right.row(k).size(); e < least; ++e) bytes.push_back(0);
    });
  }
  return {{device, starts}, {device, bytes}};
}

std::vector<float> filled_up(const HostMatrix& weights) {
  std::vector<float> values(std::size_t{max_interpolation_entries} * weights.rows());
  for (int i = 0; i < weights.rows(); ++i) {
    std::copy(weights.values.begin() + weights.starts[i], weights.values.begin() + weights.starts[i + 1],
              values.begin() + std::ptrdiff_t{max_interpolation_entries} * i);
  }
  return values;
}

}  // namespace

CoarseSpace::CoarseSpace(device::Device& device, HostMatrix& matrix, HostMatrix weights, int own_rows,
                         Sharing& rows, bool coloured) {
  std::vector<comm::Ghost> ghosts = fill_ghost_rows(weights, own_rows, rows);
  const int ghost_count = static_cast<int>(ghosts.size());
  const int coarse_rows = own_rows + ghost_count;
  HostMatrix product = multiply(matrix, weights, coarse_rows);
  product_recipes = write_recipes(device, matrix, weights, coarse_rows, max_interpolation_entries,
                                  std::identity(), [&](int i, auto& entry_of) {
                                    int entry = 0;
                                    for (const int j : product.row(i)) entry_of[j] = entry++;
                                  });
  product_starts = {device, product.starts};
  product_entries = product.starts.back();
  interpolation_values = {device, filled_up(weights)};

  matrix = {};
  matrix = multiply(transpose(weights, coarse_rows), product, coarse_rows);
  product.values = std::vector<float>();
  split_diagonal(matrix);
  const Ordering ordering =
      coloured ? colour_ordering(matrix, true, ghost_count) : unchanged_ordering(coarse_rows, ghost_count);
  sharing = share_rows(device, rows.ranks(), std::move(ghosts), ordering);
  matrix = renumber(matrix, ordering);
  for (int& j : weights.columns) j = ordering.renumbered[j];
  for (int& j : product.columns) j = ordering.renumbered[j];
  coarse = std::make_unique<ScalarMatrix>(device, SlicedPattern(device, matrix, ordering.stage_starts));

  const HostMatrix transposed = transpose(weights, coarse_rows);
  interpolation = std::make_unique<TransferMatrix>(device, weights);
  restriction = std::make_unique<TransferMatrix>(device, transposed);
  coarse_rows_in_order = {device, ordering.renumbered};
  const auto row_of = [&](int item) { return ordering.renumbered[item]; };
  coarse_recipes =
      write_recipes(device, transposed, product, coarse_rows, 0, row_of, [&](int i, auto& entry_of) {
        int lower = 1;
        int upper = 1 + coarse->pattern.lower_width(i);
        entry_of[i] = 0;
        for (const int j : matrix.row(i)) entry_of[j] = j < i ? lower++ : upper++;
      });
}

}  // namespace fluvia::linalg
