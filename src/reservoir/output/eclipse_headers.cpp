#include "reservoir/output/eclipse_headers.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/model/restart_layout.hpp"
#include "reservoir/summary/measures.hpp"

namespace fluvia::reservoir {

std::vector<float> single(const std::vector<double>& values, double unit) {
  std::vector<float> result(values.size());
  std::ranges::transform(values, result.begin(),
                         [&](double value) { return static_cast<float>(value / unit); });
  return result;
}

std::array<int, 3> clock_time(const Date& date) {
  const int minutes = static_cast<int>(date.seconds / 60);
  return {minutes / 60, minutes % 60, static_cast<int>(std::lround((date.seconds - 60 * minutes) * 1e6))};
}

void write_headers(formats::EclipseFile& file, const Case& model, const GridPart& part, double time,
                   std::map<int, int> more) {
  if (part.number() >= 0) {
    file.texts("LGR", std::array{part.local().name.substr(0, 8)});
    file.integers("LGRHEADI", std::array<int, 45>{part.number() + 1});
    file.logicals("LGRHEADQ", std::array<int, 5>{});
    file.doubles("LGRHEADD", std::array<double, 5>{});
  }
  constexpr int version_place = 1;
  constexpr int black_oil_program = 100;
  const Date date = Date{}.after(static_cast<double>(model.start) + time);
  const auto [hour, minute, microseconds] = clock_time(date);
  const auto [nx, ny, nz] = part.mesh().dimensions;
  more.insert({{version_place, 201802},
               {restart::unit_system, system_code(model.reporting.units)},
               {restart::dimensions, nx},
               {restart::dimensions + 1, ny},
               {restart::dimensions + 2, nz},
               {restart::active_cells, static_cast<int>(part.active().size())},
               {restart::phases, model.phases[oil] + 2 * model.phases[water] + 4 * model.phases[gas]},
               {restart::day, date.day},
               {restart::month, date.month},
               {restart::year, date.year},
               {restart::program, black_oil_program},
               {restart::hour, hour},
               {restart::minute, minute},
               {restart::microseconds, microseconds}});
  std::vector<int> integers(restart::microseconds + 1);
  for (const auto& [place, value] : more) integers[place] = value;
  file.integers("INTEHEAD", integers);
  file.logicals("LOGIHEAD", std::array<int, 121>{model.dissolved_gas, model.vaporised_oil});
  file.doubles("DOUBHEAD", std::array<double, 229>{time / model.reporting.units.time});
}

}  // namespace fluvia::reservoir
