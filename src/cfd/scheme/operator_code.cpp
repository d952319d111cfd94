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

/// Code for the sum of values times factors.
std::string combination(const std::vector<std::pair<double, std::string>>& terms) {
  std::vector<std::string> products;
  for (const auto& [factor, value] : terms) {
    if (std::abs(factor) >= round_off) products.push_back(expr::emit_constant(factor) + " * " + value);
  }
  return products.empty() ? "Real(0)" : join(products, " + ");
}

/// For each column, the one that is `sign` times it upside down; or empty if the columns do not pair up so.
std::vector<int> mirror_images(const Dense& matrix, int sign) {
  std::vector<int> images;
  for (int c = 0; c < matrix.columns; ++c) {
    const std::vector<int> columns = count_to(matrix.columns);
    const auto image = std::ranges::find_if(columns, [&](int other) {
      return std::ranges::all_of(count_to(matrix.rows), [&](int r) {
        return std::abs(matrix(matrix.rows - 1 - r, other) - sign * matrix(r, c)) < round_off;
      });
    });
    if (image == columns.end() || std::ranges::count(images, *image) > 0) return {};
    images.push_back(*image);
  }
  return images;
}

/// On symmetric points, the even and the odd part of `x` give two rows at once, which halves the products
/// (Solomonoff, J. Comput. Phys. 98 (1992) 174).
std::string mirrored_rows(const Dense& matrix, const std::vector<int>& images, int sign) {
  std::string code;
  std::vector<std::string> rows(matrix.rows);
  for (int r = 0; 2 * r < matrix.rows; ++r) {
    std::vector<std::pair<double, std::string>> even, odd;
    for (int c = 0; c < matrix.columns; ++c) {
      const int image = images[c];
      if (image == c) even.emplace_back(matrix(r, c), fmt::format("x[{}]", c));
      if (image <= c) continue;
      even.emplace_back((matrix(r, c) + matrix(r, image)) / 2, fmt::format("(x[{}] + x[{}])", c, image));
      odd.emplace_back((matrix(r, c) - matrix(r, image)) / 2, fmt::format("(x[{}] - x[{}])", c, image));
    }
    code +=
        fmt::format("    const Real even{0} = {1}, odd{0} = {2};\n", r, combination(even), combination(odd));
    rows[matrix.rows - 1 - r] =
        fmt::format(fmt::runtime(sign > 0 ? "even{0} - odd{0}" : "odd{0} - even{0}"), r);
    rows[r] = fmt::format("even{0} + odd{0}", r);
  }
  return code + "    return {{" + join(rows, ", ") + "}};\n";
}

std::string rows_code(const Dense& matrix) {
  for (const int sign : {1, -1}) {
    const std::vector<int> images = mirror_images(matrix, sign);
    // The two ends of a line are often wanted singly.
    if (!images.empty() && matrix.rows > 2) return mirrored_rows(matrix, images, sign);
  }
  std::vector<std::string> rows;
  for (int r = 0; r < matrix.rows; ++r) {
    std::vector<std::pair<double, std::string>> terms;
    for (int c = 0; c < matrix.columns; ++c) terms.emplace_back(matrix(r, c), fmt::format("x[{}]", c));
    rows.push_back(combination(terms));
  }
  return "    return {{" + join(rows, ",\n      ") + "}};\n";
}

std::string multiplication(const Dense& matrix) {
  return "  template <class Real>\n  FLUVIA_FN static Array<Real, rows> multiply(const Array<Real, columns>& "
         "x) {\n" +
         rows_code(matrix) + "  }\n";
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
      for (int c = 0; c < matrix.columns; ++c) {
        for (const Patch& patch : patches) indices.push_back(patch.columns[c]);
      }
      for (int r = 0; r < matrix.rows; ++r) {
        for (const Patch& patch : patches) indices.push_back(patch.rows[r]);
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
