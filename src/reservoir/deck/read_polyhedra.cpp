#include "reservoir/deck/read_polyhedra.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/model/names.hpp"
#include "reservoir/model/polyhedra.hpp"

namespace fluvia::reservoir {
namespace {

std::vector<double> numbers_of(const Keyword& keyword, std::int64_t most, double unit) {
  if (single_table(keyword).size() > most) keyword.fail("has more numbers than the cells of DIMENS can use");
  return exact_numbers(keyword, single_table(keyword).size(), unit);
}

/// Each is the number of its points, and then those.
std::vector<CellPoints> read_cells(const Source& source, const Keyword& keyword, std::size_t points,
                                   const std::vector<double>& counts, const char* counts_in_words) {
  const std::vector<double> numbers = numbers_of(keyword, std::int64_t{9} * source.lattice.size(), 1);
  std::vector<CellPoints> cells;
  for (auto next = numbers.begin(); next != numbers.end();) {
    const double count = *next++;
    if (std::ranges::count(counts, count) == 0 || count > static_cast<double>(numbers.end() - next))
      keyword.fail(fmt::format("entry {} must be a count of {} points, and then as many", cells.size() + 1,
                               counts_in_words));
    CellPoints& cell = cells.emplace_back(static_cast<std::size_t>(count));
    for (int& corner : cell) {
      const double point = *next++;
      if (point < 1 || point > static_cast<double>(points) || point != std::floor(point))
        keyword.fail(fmt::format("entry {} names the point {}, but they count from 1 to {}", cells.size(),
                                 point, points));
      corner = static_cast<int>(point) - 1;
    }
  }
  return cells;
}

void refuse_lattice_keywords(const Source& source) {
  const std::vector<std::string> names = words(
      "COORD ZCORN DX DY DZ DXV DYV DZV TOPS DEPTHZ FAULTS PINCH NONNC AQUNUM EDITNNC EDITNNCR MULTX MULTY "
      "MULTZ MULTX- MULTY- MULTZ- "
      "TRANX TRANY TRANZ KRNUMX KRNUMY KRNUMZ");
  const std::string why =
      "needs a structured grid; between the cells of MESHCELL or MESHFILE, MULTREGT and NNC apply";
  for (const Keyword& keyword : source.keywords) {
    if (std::ranges::count(names, keyword.name) > 0) keyword.fail(why);
    if (keyword.section != Section::grid && keyword.section != Section::edit) continue;
    for (const Record& record : keyword.records) {
      const int target = keyword.name.starts_with("COPY") ? 2 : 1;
      if (record.has(target) && std::ranges::count(names, record.word(target)) > 0)
        record.fail(record.word(target) + " " + why);
    }
  }
}

}  // namespace

Mesh read_polyhedra(const Source& source, CellArrays& arrays, double unit) {
  refuse_lattice_keywords(source);
  const Keyword& of_points = source.require("MESHPTS", "beside MESHCELL");
  constexpr std::int64_t spare_numbers = 1'000'000;
  const std::vector<double> coordinates =
      numbers_of(of_points, std::int64_t{24} * source.lattice.size() + spare_numbers, unit);
  if (coordinates.size() % 3 != 0) of_points.fail("needs x, y and the depth of each point");
  std::vector<Point> points;
  for (std::size_t k = 0; k < coordinates.size(); k += 3)
    points.push_back({coordinates[k], coordinates[k + 1], coordinates[k + 2]});

  const Keyword& of_cells = *source.find("MESHCELL");
  std::vector<CellPoints> cells = read_cells(source, of_cells, points.size(), {4, 5, 6, 8}, "4, 5, 6 or 8");
  const Keyword* const of_fractures = source.find("MESHFRAC");
  const std::vector<CellPoints> fractures =
      of_fractures == nullptr ? std::vector<CellPoints>()
                              : read_cells(source, *of_fractures, points.size(), {3, 4}, "3 or 4");
  const int count = static_cast<int>(cells.size() + fractures.size());
  if (source.lattice.dimensions != std::array{count, 1, 1})
    of_cells.fail(fmt::format("has {0} cells with the fractures, so DIMENS must be {0} 1 1", count));

  std::vector<double> apertures;
  for (int cell = static_cast<int>(cells.size()); cell < count; ++cell) {
    arrays.check("APERTURE", cell, arrays["APERTURE"][cell], 1e-30, 1e30);
    apertures.push_back(arrays["APERTURE"][cell] * unit);
  }
  return Mesh::unstructured(std::make_shared<const Polyhedra>(std::move(points), std::move(cells), fractures,
                                                              apertures, of_cells.where));
}

}  // namespace fluvia::reservoir
