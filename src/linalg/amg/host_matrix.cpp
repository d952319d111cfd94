#include "linalg/amg/host_matrix.hpp"

#include <algorithm>
#include <numeric>

namespace fluvia::linalg {
namespace {

/// The rows from `begin` to `end` of a product. With `diagonal_apart`, it is square.
void multiply_rows(const HostMatrix& left, const HostMatrix& right, int columns, bool diagonal_apart,
                   int begin, int end, HostMatrix& product) {
  std::vector<int> last_row(columns, -1);
  std::vector<float> sum(columns, 0);
  std::vector<int> found(columns + 1);
  for (int i = begin; i < end; ++i) {
    int count = 0;
    if (diagonal_apart) last_row[i] = i;
    left.for_each_entry(i, [&](int k, float factor) {
      // Without a branch: whether a column is new cannot be predicted.
      for (int e = right.starts[k]; e < right.starts[k + 1]; ++e) {
        const int j = right.columns[e];
        found[count] = j;
        count += last_row[j] != i;
        last_row[j] = i;
        sum[j] += factor * right.values[e];
      }
    });
    for (int n = 0; n < count; ++n) product.add(found[n], std::exchange(sum[found[n]], 0.0F));
    if (diagonal_apart) product.diagonal.push_back(std::exchange(sum[i], 0.0F));
    product.end_row();
  }
}

}  // namespace

HostMatrix build_rows(const Workers& workers, int rows, const RowWriter& write) {
  const int count = workers.parts(rows);
  std::vector<HostMatrix> parts(count);
  workers.for_each(count, [&](int p) {
    HostMatrix part;  // Its own, since neighbours in `parts` share cache lines.
    write(part_start(rows, count, p), part_start(rows, count, p + 1), part);
    parts[p] = std::move(part);
  });
  if (count == 1) return std::move(parts[0]);

  std::vector<int> before = {0};
  for (const HostMatrix& part : parts) before.push_back(before.back() + part.starts.back());
  HostMatrix whole;
  workers.for_each(2, [&](int array) {
    if (array == 0) whole.columns.resize(before.back());
    if (array == 1) whole.values.resize(before.back());
  });
  whole.starts.resize(rows + 1);
  whole.diagonal.resize(parts[0].diagonal.empty() ? 0 : rows);
  workers.for_each(count, [&](int p) {
    const HostMatrix part = std::move(parts[p]);
    const int first_row = part_start(rows, count, p);
    for (int i = 1; i <= part.rows(); ++i) whole.starts[first_row + i] = before[p] + part.starts[i];
    std::ranges::copy(part.columns, whole.columns.begin() + before[p]);
    std::ranges::copy(part.values, whole.values.begin() + before[p]);
    if (!part.diagonal.empty()) std::ranges::copy(part.diagonal, whole.diagonal.begin() + first_row);
  });
  return whole;
}

HostMatrix transpose(const Workers& workers, const HostMatrix& matrix, int columns) {
  // Each part of the rows counts its entries in every column, so few parts are worth their counters.
  const int parts = std::min(workers.parts(matrix.rows()), 4);
  const auto first_row = [&](int part) { return part_start(matrix.rows(), parts, part); };
  std::vector<std::vector<int>> next(parts);
  workers.for_each(parts, [&](int part) {
    next[part].resize(columns);
    for (int e = matrix.starts[first_row(part)]; e < matrix.starts[first_row(part + 1)]; ++e)
      ++next[part][matrix.columns[e]];
  });
  HostMatrix result;
  result.starts.resize(columns + 1);
  for (int j = 0, place = 0; j < columns; result.starts[++j] = place) {
    for (std::vector<int>& counts : next) place += std::exchange(counts[j], place);
  }
  result.columns.resize(matrix.columns.size());
  result.values.resize(matrix.values.size());
  workers.for_each(parts, [&](int part) {
    for (int i = first_row(part), end = first_row(part + 1); i < end; ++i) {
      for (int e = matrix.starts[i]; e < matrix.starts[i + 1]; ++e) {
        const int place = next[part][matrix.columns[e]]++;
        result.columns[place] = i;
        result.values[place] = matrix.values[e];
      }
    }
  });
  return result;
}

HostMatrix multiply(const Workers& workers, const HostMatrix& left, const HostMatrix& right, int columns) {
  return build_rows(workers, left.rows(), [&](int begin, int end, HostMatrix& part) {
    multiply_rows(left, right, columns, false, begin, end, part);
  });
}

HostMatrix multiply_to_square(const Workers& workers, const HostMatrix& left, const HostMatrix& right) {
  return build_rows(workers, left.rows(), [&](int begin, int end, HostMatrix& part) {
    multiply_rows(left, right, left.rows(), true, begin, end, part);
  });
}

HostMatrix renumber(const Workers& workers, const HostMatrix& matrix, const Ordering& ordering) {
  HostMatrix result;
  for (const int i : ordering.original)
    result.starts.push_back(result.starts.back() + static_cast<int>(matrix.row(i).size()));
  result.columns.resize(matrix.columns.size());
  result.values.resize(matrix.values.size());
  result.diagonal.resize(matrix.rows());
  workers.for_each_part(matrix.rows(), [&](int begin, int end) {
    std::vector<std::pair<int, float>> entries;
    for (int row = begin; row < end; ++row) {
      const int i = ordering.original[row];
      entries.clear();
      for (int e = matrix.starts[i]; e < matrix.starts[i + 1]; ++e)
        entries.emplace_back(ordering.renumbered[matrix.columns[e]], matrix.values[e]);
      std::ranges::sort(entries, {}, &std::pair<int, float>::first);
      for (int place = result.starts[row]; const auto& [column, value] : entries) {
        result.columns[place] = column;
        result.values[place++] = value;
      }
      result.diagonal[row] = matrix.diagonal[i];
    }
  });
  return result;
}

}  // namespace fluvia::linalg
