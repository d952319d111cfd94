#include "linalg/amg/host_matrix.hpp"

#include <algorithm>
#include <numeric>

namespace fluvia::linalg {

HostMatrix transpose(const HostMatrix& matrix, int columns) {
  HostMatrix result;
  result.starts.assign(columns + 1, 0);
  for (const int j : matrix.columns) ++result.starts[j + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  result.columns.resize(matrix.columns.size());
  result.values.resize(matrix.values.size());
  std::vector<int> next = result.starts;
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int e = matrix.starts[i]; e < matrix.starts[i + 1]; ++e) {
      const int place = next[matrix.columns[e]]++;
      result.columns[place] = i;
      result.values[place] = matrix.values[e];
    }
  }
  return result;
}

HostMatrix multiply(const HostMatrix& left, const HostMatrix& right, int columns) {
  HostMatrix product;
  std::vector<int> last_row(columns, -1);
  std::vector<float> sum(columns, 0);
  std::vector<int> found(columns + 1);
  for (int i = 0; i < left.rows(); ++i) {
    int count = 0;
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
    product.end_row();
  }
  return product;
}

void split_diagonal(HostMatrix& matrix) {
  matrix.diagonal.assign(matrix.rows(), 0);
  int kept = 0;
  for (int i = 0, e = 0; i < matrix.rows(); matrix.starts[++i] = kept) {
    for (; e < matrix.starts[i + 1]; ++e) {
      if (matrix.columns[e] == i) {
        matrix.diagonal[i] = matrix.values[e];
      } else {
        matrix.columns[kept] = matrix.columns[e];
        matrix.values[kept++] = matrix.values[e];
      }
    }
  }
  matrix.columns.resize(kept);
  matrix.values.resize(kept);
}

HostMatrix renumber(const HostMatrix& matrix, const Ordering& ordering) {
  HostMatrix result;
  result.columns.reserve(matrix.columns.size());
  result.values.reserve(matrix.values.size());
  std::vector<std::pair<int, float>> row;
  for (const int i : ordering.original) {
    row.clear();
    for (int e = matrix.starts[i]; e < matrix.starts[i + 1]; ++e) {
      row.emplace_back(ordering.renumbered[matrix.columns[e]], matrix.values[e]);
    }
    std::sort(row.begin(), row.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [column, value] : row) result.add(column, value);
    result.end_row();
    result.diagonal.push_back(matrix.diagonal[i]);
  }
  return result;
}

}  // namespace fluvia::linalg
