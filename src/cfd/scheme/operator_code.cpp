#include "cfd/scheme/operator_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "cfd/kernels/operators.hpp"
#include "expr/emit.hpp"

namespace fluvia::cfd {
namespace {

constexpr double round_off = 1e-11;

/// Rows of a matrix, and the only columns in which they have entries.
struct Patch {
  std::vector<int> rows;
  std::vector<int> columns;
};

struct Part {
  Dense matrix;
  std::vector<Patch> patches;
};

std::vector<int> count_to(int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Patch> find_patches(const Dense& matrix) {
  std::vector<std::vector<int>> patterns;
  for (int r = 0; r < matrix.rows; ++r) {
    patterns.push_back(count_to(matrix.columns));
    std::erase_if(patterns.back(), [&](int c) { return std::abs(matrix(r, c)) < round_off; });
  }
  std::vector<int> fullest_first = count_to(matrix.rows);
  std::ranges::sort(fullest_first, {}, [&](int r) { return std::pair(-std::ssize(patterns[r]), r); });
  std::vector<Patch> patches;
  for (const int r : fullest_first) {
    auto home = std::ranges::find_if(
        patches, [&](const Patch& p) { return std::ranges::includes(p.columns, patterns[r]); });
    if (home == patches.end()) home = patches.insert(home, {{}, patterns[r]});
    home->rows.insert(std::ranges::upper_bound(home->rows, r), r);
  }
  return patches;
}

bool same(const Dense& a, const Dense& b) {
  return a.rows == b.rows && std::ranges::equal(a.values, b.values, [](double x, double y) {
           return std::abs(x - y) < round_off;
         });
}

std::vector<Part> find_parts(const Dense& matrix) {
  std::vector<Part> parts;
  for (const Patch& patch : find_patches(matrix)) {
    Dense entries(static_cast<int>(patch.rows.size()), static_cast<int>(patch.columns.size()));
    for (int r = 0; r < entries.rows; ++r) {
      for (int c = 0; c < entries.columns; ++c) entries(r, c) = matrix(patch.rows[r], patch.columns[c]);
    }
    auto part = std::ranges::find_if(parts, [&](const Part& known) { return same(known.matrix, entries); });
    if (part == parts.end()) part = parts.insert(part, {entries, {}});
    part->patches.push_back(patch);
  }
  // Each part is a loop of its own, which pays only if it recurs.
  const bool recurs = std::ranges::all_of(parts, [](const Part& part) { return part.patches.size() > 1; });
  if (parts.size() == 1 || (recurs && parts.size() <= 4)) return parts;
  return {{matrix, {{count_to(matrix.rows), count_to(matrix.columns)}}}};
}

std::string multiplication(const Dense& matrix) {
  std::vector<std::string> rows;
  for (int r = 0; r < matrix.rows; ++r) {
    std::vector<std::string> terms;
    for (int c = 0; c < matrix.columns; ++c) {
      if (std::abs(matrix(r, c)) >= round_off)
        terms.push_back(fmt::format("{} * x[{}]", expr::emit_constant(matrix(r, c)), c));
    }
    rows.push_back(terms.empty() ? "Real(0)" : join(terms, " + "));
  }
  return fmt::format(
      "  template <class Real>\n  FLUVIA_FN static Array<Real, rows> multiply(const Array<Real, columns>& x) "
      "{{\n"
      "    return {{{{{}}}}};\n  }}\n",
      join(rows, ",\n      "));
}

}  // namespace

void OperatorCode::add_operator(const std::string& name, const std::vector<Dense>& pieces) {
  std::vector<std::string> names;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    for (const auto& [matrix, patches] : find_parts(pieces[piece])) {
      const bool coded = patches.size() > 1 && matrix.rows <= 7 && matrix.columns <= 9;
      names.push_back(fmt::format("{}{}", name, names.size()));
      code += fmt::format(
          "struct {} {{\n  static constexpr int piece = {}, copies = {}, rows = {}, columns = {}, "
          "first_index = {}, first_number = {};\n  static constexpr bool coded = {};\n{}}};\n",
          names.back(), piece, patches.size(), matrix.rows, matrix.columns, indices.size(), numbers.size(),
          coded, coded ? multiplication(matrix) : "");
      for (const Patch& patch : patches) {
        indices.insert(indices.end(), patch.columns.begin(), patch.columns.end());
        indices.insert(indices.end(), patch.rows.begin(), patch.rows.end());
      }
      numbers.insert(numbers.end(), matrix.values.begin(), matrix.values.end());
      numbers.insert(numbers.end(), static_cast<std::size_t>(spare_rows) * matrix.columns, 0.0);
    }
  }
  code += fmt::format("using {} = cfd::Parts<{}>;\n", name, join(names, ", "));
}

void OperatorCode::add_indices(const std::string& name, const std::vector<int>& values) {
  code += fmt::format("static constexpr int {} = {};\n", name, indices.size());
  indices.insert(indices.end(), values.begin(), values.end());
}

void OperatorCode::add_numbers(const std::string& name, const std::vector<double>& values) {
  code += fmt::format("static constexpr int {} = {};\n", name, numbers.size());
  for (const double value : values) numbers.push_back(std::abs(value) < round_off ? 0 : value);
}

}  // namespace fluvia::cfd
