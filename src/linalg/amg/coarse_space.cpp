#include "linalg/amg/coarse_space.hpp"

#include <algorithm>

#include "base/release.hpp"
#include "linalg/amg/across_ranks.hpp"

namespace fluvia::linalg {
namespace {

/// The recipes for `left` times `right`. `row_of(item)` is the row of `left` that an item takes, and
/// `mark(row, entry_of)` notes, for each column of that row of the product, where it is summed. Rows of
/// `right` count as `least` entries long, and what fills them up is added to the first entry.
template <class RowOf, class Mark>
CoarseSpace::RecipeBuffers write_recipes(device::Device& device, const HostMatrix& left, const Graph& right,
                                         int columns, std::size_t least, RowOf row_of, Mark mark) {
  const int items = left.rows();
  const int parts = device.workers().parts(items);
  std::vector<std::vector<unsigned char>> part_bytes(parts);
  std::vector<int> starts(items);
  device.workers().for_each(parts, [&](int part) {
    const int begin = part_start(items, parts, part);
    const int end = part_start(items, parts, part + 1);
    std::size_t terms = 0;
    for (int item = begin; item < end; ++item)
      left.for_each_entry(row_of(item), [&](int k, float) { terms += std::max(right.row(k).size(), least); });
    std::vector<unsigned char> bytes;
    bytes.reserve(terms + terms / 16);
    std::vector<int> entry_of(columns);
    for (int item = begin; item < end; ++item) {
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
    part_bytes[part] = std::move(bytes);
  });
  std::size_t total = 0;
  for (const auto& bytes : part_bytes) total += bytes.size();
  device::Buffer<unsigned char> all(device, total);
  for (int part = 0, before = 0; part < parts; before += static_cast<int>(part_bytes[part++].size())) {
    all.upload(part_bytes[part], before);
    for (int item = part_start(items, parts, part); item < part_start(items, parts, part + 1); ++item)
      starts[item] += before;
  }
  return {{device, starts}, std::move(all)};
}

/// A value for each entry of the interpolation, with every row filled up to the longest with zeros.
template <class T>
std::vector<T> filled_up(const Workers& workers, const Graph& weights, const std::vector<T>& values) {
  std::vector<T> filled(std::size_t{max_interpolation_entries} * weights.rows());
  workers.for_each_part(weights.rows(), [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      std::copy(values.begin() + weights.starts[i], values.begin() + weights.starts[i + 1],
                filled.begin() + std::ptrdiff_t{max_interpolation_entries} * i);
    }
  });
  return filled;
}

void renumber_columns(const Workers& workers, Graph& graph, const Ordering& ordering) {
  workers.for_each_part(static_cast<int>(graph.columns.size()), [&](int begin, int end) {
    for (int e = begin; e < end; ++e) graph.columns[e] = ordering.renumbered[graph.columns[e]];
  });
}

/// Sorts the rows of `product`.
CoarseSpace::ByEntry list_entries(device::Device& device, const Graph& weights, Graph& product,
                                  const SlicedPattern& coarse) {
  std::vector<int> rows(product.columns.size());
  device.workers().for_each_part(product.rows(), [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      std::sort(product.columns.begin() + product.starts[i], product.columns.begin() + product.starts[i + 1]);
      std::fill(rows.begin() + product.starts[i], rows.begin() + product.starts[i + 1], i);
    }
  });
  std::vector<int> slices;
  for (int row = 0; row < coarse.rows(); row += slice_height)
    slices.insert(slices.end(), coarse.lower_width(row), row / slice_height);
  return {.interpolation_columns = {device, filled_up(device.workers(), weights, weights.columns)},
          .product_rows = {device, rows},
          .product_columns = {device, product.columns},
          .coarse_slices = {device, slices}};
}

}  // namespace

CoarseSpace::CoarseSpace(device::Device& device, HostMatrix& matrix, HostMatrix weights, int own_rows,
                         Sharing& rows) {
  const Workers& workers = device.workers();
  const bool for_gpu = device.traits().massively_parallel;
  std::vector<comm::Ghost> ghosts = fill_ghost_rows(weights, own_rows, rows);
  const int ghost_count = static_cast<int>(ghosts.size());
  const int coarse_rows = own_rows + ghost_count;
  HostMatrix product = multiply(workers, matrix, weights, coarse_rows);
  if (!for_gpu) {
    by_recipe.product = write_recipes(device, matrix, weights, coarse_rows, max_interpolation_entries,
                                      std::identity(), [&](int i, auto& entry_of) {
                                        int entry = 0;
                                        for (const int j : product.row(i)) entry_of[j] = entry++;
                                      });
  }
  product_starts = {device, product.starts};
  product_entries = product.starts.back();
  interpolation_values = {device, filled_up(workers, weights, weights.values)};

  matrix = {};
  matrix = multiply_to_square(workers, transpose(workers, weights, coarse_rows), product);
  release(product.values);
  const Ordering ordering =
      for_gpu ? length_ordering(workers, matrix, ghost_count) : colour_ordering(workers, matrix, ghost_count);
  sharing = share_rows(device, rows.ranks(), std::move(ghosts), ordering);
  matrix = renumber(workers, matrix, ordering);
  renumber_columns(workers, weights, ordering);
  renumber_columns(workers, product, ordering);
  // Rows that relax all at once need no lower and upper parts, each of which would be padded.
  coarse = std::make_unique<ScalarMatrix>(
      device, for_gpu ? SlicedPattern(device, matrix) : SlicedPattern(device, matrix, ordering.stage_starts));

  const HostMatrix transposed = transpose(workers, weights, coarse_rows);
  interpolation = std::make_unique<TransferMatrix>(device, weights);
  restriction = std::make_unique<TransferMatrix>(device, transposed);
  if (for_gpu) {
    rows_by_position = ordering.renumbered;
    by_entry = list_entries(device, weights, product, coarse->pattern);
    return;
  }
  work_entries = coarse->pattern.places() + coarse_rows + slice_height;
  by_recipe.coarse_rows_in_order = {device, ordering.renumbered};
  const auto row_of = [&](int item) { return ordering.renumbered[item]; };
  by_recipe.coarse =
      write_recipes(device, transposed, product, coarse_rows, 0, row_of, [&](int i, auto& entry_of) {
        int lower = 1;
        int upper = 1 + coarse->pattern.lower_width(i);
        entry_of[i] = 0;
        for (const int j : matrix.row(i)) entry_of[j] = j < i ? lower++ : upper++;
      });
}

}  // namespace fluvia::linalg
