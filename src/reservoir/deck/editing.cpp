#include "reservoir/deck/editing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reservoir/deck/schedule/read_schedule.hpp"
#include "reservoir/discretise/case_features.hpp"
#include "reservoir/discretise/initial_state.hpp"

namespace fluvia::reservoir {
namespace {

/// All that a run starts from.
std::vector<double> numbers_at_start(const Case& model) {
  const Features features = features_of(model);
  const InitialCells start = initial_cells(model);
  std::vector<int> meanings;
  std::vector<double> numbers = initial_unknowns(model, features, start, meanings);
  for (const auto& more :
       {start.end_points, features.limited_ratios ? start.ratios() : std::vector<double>()})
    numbers.insert(numbers.end(), more.begin(), more.end());
  return numbers;
}

}  // namespace

Keyword make_keyword(const Location& origin, Section section, const std::string& name,
                     const std::vector<RecordItems>& records) {
  Keyword keyword{name, origin, section};
  for (const RecordItems& items : records) keyword.records.emplace_back(name, origin, items);
  return keyword;
}

Keyword make_numbers(const Location& origin, Section section, const std::string& name,
                     const std::vector<double>& values) {
  Keyword keyword = make_keyword(origin, section, name);
  deck::Numbers& numbers = keyword.tables.emplace_back(origin);
  for (const double value : values) {
    if (std::isinf(value)) keyword.fail("has infinite values");
    numbers.append(value);
  }
  return keyword;
}

void append_keyword(deck::Deck& parsed, Keyword keyword) {
  const auto is_later = [&](const Keyword& other) { return other.section > keyword.section; };
  const auto place = std::ranges::find_if(parsed.keywords, is_later);
  parsed.keywords.insert(place, std::move(keyword));
}

void set_array(deck::Deck& parsed, const Location& origin, Section section, const std::string& name,
               const std::vector<double>& values) {
  const auto added = [&](const std::string& wanted) {
    return [&](const Keyword& keyword) {
      return keyword.where.file == origin.file && keyword.section == section && keyword.name == wanted;
    };
  };
  std::erase_if(parsed.keywords, added(name));
  if (std::ranges::none_of(parsed.keywords, added("ENDBOX")))
    append_keyword(parsed, make_keyword(origin, section, "ENDBOX"));
  append_keyword(parsed, make_numbers(origin, section, name, values));
}

std::vector<std::size_t> separate_report_steps(std::vector<Keyword>& keywords) {
  std::vector<std::size_t> places;
  for (Keyword& keyword : std::exchange(keywords, {})) {
    const auto step = [&]() -> Keyword& {
      places.push_back(keywords.size());
      return keywords.emplace_back(Keyword{keyword.name, keyword.where, keyword.section});
    };
    if (keyword.name == "DATES") {
      for (const Record& record : keyword.records) step().records.push_back(record);
    } else if (keyword.section == Section::schedule && (keyword.name == "TSTEP" || keyword.name == "TIME")) {
      for (const double value : single_table(keyword).expand())
        step().tables.emplace_back(keyword.where).append(value);
    } else {
      keywords.push_back(std::move(keyword));
    }
  }
  return places;
}

void insert_on_day(deck::Deck& parsed, double day, const std::vector<Keyword>& added) {
  if (added.empty()) return;
  const Location& origin = added.front().where;
  if (!(day >= 0 && std::isfinite(day))) throw InputError(origin, "its day must be a number, 0 or more");
  std::vector<Keyword>& keywords = parsed.keywords;
  Date start{1983};
  double unit = units::day;
  for (const Keyword& keyword : keywords) {
    if (keyword.name == "START") start = read_date(keyword.record());
    if (keyword.name == "LAB") unit = units::lab.time;
  }

  const double wanted = day * units::day / unit;
  const double round_off = 1e-12 * wanted;
  double time = 0;
  const std::vector<std::size_t> steps = separate_report_steps(keywords);
  auto place = std::ssize(keywords);
  for (const std::size_t step : steps) {
    Keyword& report = keywords[step];
    double end = report.name == "DATES" ? read_date(report.record()).seconds_since(start) / unit
                                        : single_table(report).expand()[0];
    if (report.name == "TSTEP") end += time;
    if (end > wanted + round_off) {
      if (report.name == "TSTEP" && wanted > time + round_off)
        report = make_numbers(report.where, Section::schedule, "TSTEP", {end - wanted});
      place = static_cast<std::ptrdiff_t>(step);
      break;
    }
    time = end;
  }
  keywords.insert(keywords.begin() + place, added.begin(), added.end());
  if (wanted > time + round_off)
    keywords.insert(keywords.begin() + place,
                    make_numbers(origin, Section::schedule, "TSTEP", {wanted - time}));
}

bool spell_out_equilibrium(deck::Deck& parsed, const Location& origin, const ReadOptions& options) {
  const auto is_equilibrium = [](const Keyword& keyword) { return keyword.name == "EQUIL"; };
  if (std::ranges::none_of(parsed.keywords, is_equilibrium)) return true;
  const Case model = read_case(parsed, options).model;
  std::erase_if(parsed.keywords, is_equilibrium);
  const bool water_fills_the_rest = !features_of(model).has_water_unknown();
  for (const auto& [name, values] : initial_arrays(model)) {
    if (name != "SWAT" || !water_fills_the_rest) set_array(parsed, origin, Section::solution, name, values);
  }
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
  return std::ranges::equal(numbers_at_start(model), numbers_at_start(read_case(parsed, options).model),
                            near);
}

std::map<std::string, std::vector<double>> initial_arrays(const Case& model) {
  const InitialCells cells = initial_cells(model);
  std::map<std::string, std::vector<double>> arrays;
  const auto add = [&](const char* name, const std::vector<double>& values, double unit) {
    std::vector<double>& all = arrays[name] = std::vector<double>(model.reporting.mesh->size(), NAN);
    for (std::size_t cell = 0; cell < values.size(); ++cell)
      all[model.grid.cartesian_index[cell]] = values[cell] / unit;
  };
  const units::System& unit = model.reporting.units;
  add("PRESSURE", cells.pressure, unit.pressure);
  if (model.phases[water]) add("SWAT", cells.water_saturation, 1);
  if (features_of(model).has_gas_unknown()) add("SGAS", cells.gas_saturation, 1);
  if (model.dissolved_gas) add("RS", cells.dissolved_gas, unit.gas_oil_ratio());
  if (model.vaporised_oil) add("RV", cells.vaporised_oil, unit.oil_gas_ratio());
  if (model.storage && model.storage->dissolves) add("RSW", cells.dissolved_gas, unit.gas_oil_ratio());
  if (model.storage && model.storage->vaporises) add("RVW", cells.vaporised_oil, unit.oil_gas_ratio());
  return arrays;
}

}  // namespace fluvia::reservoir
