#include "reservoir/study/study_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formats/csv_writer.hpp"
#include "formats/toml_case.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"
#include "reservoir/deck/model_keywords.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/output/eclipse_files.hpp"
#include "reservoir/output/report_tables.hpp"
#include "reservoir/simulation/job.hpp"

namespace fluvia::reservoir {

namespace {

Accuracy accuracy_for(StudyRun::Command command, const Plan& plan) {
  if (command != StudyRun::Command::gradient) return Accuracy::smooth;
  return plan.taylor_step > 0 ? Accuracy::exact : Accuracy::usual;
}

constexpr const char* matched_data_name = "matched_data.csv";

/// Lists the measurements of summary vectors.
void write_matched_data(const std::filesystem::path& file, const Mismatch& mismatch) {
  formats::CsvWriter table(file, {"TIME", "vector", "value", "error"});
  for (const Series& series : mismatch.series()) {
    if (is_map_label(series.label)) continue;
    for (std::size_t k = 0; k < series.values.size(); ++k)
      table.number(series.days[k]).text(series.label).number(series.values[k]).number(series.error).end_row();
  }
  table.flush();
}

}  // namespace

StudyRun::StudyRun(run::Session& session, const Model& model, const std::filesystem::path& study,
                   Command command)
    : session_(session),
      name_(name_of(model).stem()),
      property_keys_(keys_of(model.properties)),
      is_changed_(is_changed(model)),
      study_(study),
      plan_(read_plan(study, command == Command::ensemble)),
      experiment_(model, plan_, session.options().allow, session.settings(), accuracy_for(command, plan_)) {
  if (session.precision() != device::Precision::double_)
    throw InputError("--precision: the reservoir solver works in double precision");
  if (session.options().until) throw InputError("--until: a study runs the whole schedule");

  session.print(fmt::format("{} parameters on {} active cells", space().labels().size(),
                            space().original().model.grid.cell_count()));
  for (const std::string& note : experiment_.notes()) session.note(note);
  session.set_unit("calendar", calendar_unit(space().original().model));
}

std::vector<std::string> StudyRun::result_names(const std::string& stem) const {
  std::vector<std::string> names{"curves.csv", stem + ".csv"};
  if (std::ranges::any_of(space().members(),
                          [](const auto& member) { return !member.family->cells().empty(); }))
    names.insert(names.end(), {stem + ".vtu", name_ + ".EGRID", name_ + ".INIT"});
  return names;
}

bool StudyRun::start(const std::vector<std::string>& results, const device::Demand& demand,
                     std::map<std::string, std::string> keys) {
  session_.allow_ranks();
  std::vector<std::filesystem::path> files = experiment_.files();
  files.push_back(study_);
  if (plan_.ensemble) files.insert(files.end(), plan_.ensemble->files.begin(), plan_.ensemble->files.end());
  // The settings are the solver's, and not keys of the study.
  keys.merge(formats::read_toml_case(study_).flattened());
  keys.merge(session_.settings_of_the_answer());
  keys.insert(property_keys_.begin(), property_keys_.end());
  if (is_changed_) {
    keys.merge(keys_of(space().original()));
    keys[whole_schedule_key] = whole_schedule(space().original().model.schedule);
  }
  const Mismatch* const mismatch = experiment_.mismatch();
  std::vector<std::string> all_results = results;
  if (mismatch != nullptr) all_results.emplace_back(matched_data_name);
  const bool runs = session_.start(
      {.demand = demand,
       .files = files,
       .case_file = study_,
       .keys = keys,
       .free_keys = {"optimize.evaluations", "optimize.tolerance", "adjoint.memory_mb", "ensemble.devices*"},
       .results = all_results,
       .has_program_data = is_changed_});
  if (!runs) return false;
  programs_.emplace(session_.device());
  session_.ranks().on_root([&] {
    run::Folder& folder = session_.folder();
    // A run that is resumed has the table already.
    if (mismatch != nullptr && std::ranges::count(folder.names(), matched_data_name) == 0)
      write_matched_data(folder.file(matched_data_name), *mismatch);
  });
  return true;
}

double StudyRun::evaluate(std::span<const double> values, std::span<double> gradient, int total) {
  const auto label = [&] { return fmt::format("evaluation {}", session_.steps() + 1); };
  const auto progress = [&](double share) {
    if (session_.should_stop(0)) throw Interrupted();
    session_.show_progress((static_cast<double>(session_.steps()) + share) / total, label);
  };
  const double value = experiment_.evaluate(
      {session_.device(), session_.phases(), session_.ranks(), progress}, values, gradient);
  session_.count_steps(1);
  session_.show_progress(static_cast<double>(session_.steps()) / total, label);
  for (const auto& [name, count] : experiment_.counts()) session_.set_count(name, count);
  return value;
}

void StudyRun::write_curves() const {
  const Response& response = experiment_.response();
  std::vector<std::string> columns = {"TIME"};
  for (const auto& curve : response.curves) {
    if (!is_map_label(curve.first)) columns.push_back(curve.first);
  }
  formats::CsvWriter table(session_.folder().file("curves.csv"), columns);
  for (std::size_t n = 0; n < response.days.size(); ++n) {
    table.number(response.days[n]);
    for (std::size_t k = 1; k < columns.size(); ++k) table.number(response.curves.at(columns[k])[n]);
    table.end_row();
  }
  table.flush();
}

void StudyRun::write_parameters(const std::string& stem,
                                const std::vector<std::pair<std::string, std::span<const double>>>& columns,
                                const std::string& prefix) const {
  const auto timer = session_.phases()("output");
  std::vector<std::string> names = {"parameter"};
  for (const auto& column : columns) names.push_back(column.first);
  formats::CsvWriter table(session_.folder().file(stem + ".csv"), names);
  for (std::size_t k = 0; k < space().labels().size(); ++k) {
    table.text(space().labels()[k]);
    for (const auto& column : columns) table.number(column.second[k]);
    table.end_row();
  }
  table.flush();

  const Case& model = space().original().model;
  std::vector<formats::VtkArray> arrays;
  for (const ParameterSpace::Member& member : space().members()) {
    const std::vector<int> cells = member.family->cells();
    if (cells.empty()) continue;
    arrays.push_back({(prefix + to_upper(member.given.names.front())).substr(0, 8),
                      std::vector<double>(model.grid.cell_count())});
    for (std::size_t k = 0; k < cells.size(); ++k)
      arrays.back().values[cells[k]] = columns.back().second[member.first + k];
  }
  if (arrays.empty()) return;
  write_grid_files(session_.folder(), name_, model, arrays);
  formats::write_vtu(session_.folder().file(stem + ".vtu"), vtk_cells(model), {arrays, {}});
}

}  // namespace fluvia::reservoir
