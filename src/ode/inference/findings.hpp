#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "ode/inference/runner.hpp"

namespace fluvia::ode {

/// One row of a result table, after its `run`. A number that is not finite is left empty.
struct ResultRow {
  std::vector<std::variant<double, std::string>> cells;

  template <class... Cells>
  ResultRow& add(const Cells&... more) {
    (add_cell(more), ...);
    return *this;
  }
  ResultRow& add_all(std::span<const double> numbers) {
    cells.insert(cells.end(), numbers.begin(), numbers.end());
    return *this;
  }

 private:
  void add_cell(double number) { cells.emplace_back(number); }
  void add_cell(const std::string& text) { cells.emplace_back(text); }
};

/// What an inference has found for one run of the sweep.
struct Findings {
  std::map<std::string, std::vector<ResultRow>> tables;  ///< By the name of their file.
  std::vector<std::string> notes;
  std::string failure;  ///< Why there is no result, if there is none.

  ResultRow& new_row(const std::string& table) { return tables[table].emplace_back(); }
};

/// The columns after `run` of each table.
using TableColumns = std::map<std::string, std::vector<std::string>>;

// Each kind of inference is a pair of functions.

TableColumns fit_tables(const Case& problem);
Findings fit(Runner& runner);

TableColumns abc_tables(const Case& problem);
Findings abc(Runner& runner);

TableColumns sobol_tables(const Case& problem);
Findings sobol(Runner& runner);

/// Appends the name of each unknown, with each of the `endings` in turn.
inline void add_unknown_columns(const Case& problem, const std::vector<std::string>& endings,
                                std::vector<std::string>& columns) {
  for (const std::string& ending : endings) {
    for (const Unknown& unknown : problem.inference.unknowns) columns.push_back(unknown.name + ending);
  }
}

inline std::vector<double> values_at(const Inference& inference, const Point& point) {
  std::vector<double> values;
  for (std::size_t k = 0; k < point.size(); ++k) values.push_back(inference.unknowns[k].value(point[k]));
  return values;
}

}  // namespace fluvia::ode
