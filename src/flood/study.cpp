#include "flood/study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "flood/output/units.hpp"

namespace fluvia::flood {
namespace {

template <class T>
void add_new(std::vector<T>& known, const T& item) {
  if (std::ranges::count(known, item) == 0) known.push_back(item);
}

}  // namespace

bool Study::is_described_by(const CaseKeys& keys) {
  if (to_lower(keys.file.extension().string()) == ".json") return false;
  try {
    const TomlValue root = formats::read_toml_case(keys);
    return root["case"] || root["storm"] || root["calibrate"];
  } catch (const InputError&) {
    return false;  // The reader of cases tells of the fault.
  }
}

Study::Study(run::Session& session, const CaseKeys& keys)
    : session_(session),
      root_(formats::read_toml_case(keys)),
      case_(root_["case"].path()),
      overrides_(session.settings().take_rest()),
      job_{.has_program_data = !keys.changes.empty()} {
  if (!keys.file.empty()) job_.files = {keys.file};
}

Case Study::read(const KeyValue::Section& changes) {
  const auto timer = session_.phases()("input");
  CaseKeys keys = case_;
  keys.changes = changes;
  Case model = read_case(keys, overrides_);
  model.output.duration = model.output.direction = false;
  if (started_) return model;
  if (job_.demand.items == 0) session_.print(model.describe());
  for (const std::string& note : model.notes) {
    if (std::ranges::count(session_.notes(), note) == 0) session_.note(note);
  }
  precision_ = session_.precision(model.numerics.single_precision ? device::Precision::single
                                                                  : device::Precision::double_);
  const device::Demand demand = Solver::demand(model, precision_);
  if (demand.bytes > job_.demand.bytes) job_.demand = demand;
  add_input(model.files);
  for (const std::filesystem::path& part : model.raster_parts) add_new(job_.parts, part);
  return model;
}

void Study::add_input(const std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& file : files) add_new(job_.files, file);
}

bool Study::start(const std::vector<std::string>& results) {
  job_.results = results;
  session_.allow_ranks();
  started_ = session_.start(job_);
  if (!started_) return false;
  for (const auto& [quantity, unit] : result_units()) session_.set_unit(quantity, unit);
  session_.resume();
  return true;
}

bool Study::run(const Case& model, const std::string& label, double fraction_before, double fraction_after,
                const std::vector<double>& times, const std::function<void(const Solver&)>& visit) {
  if (session_.checkpoint_due()) session_.checkpoint();
  const auto timer = session_.phases()("steps");
  run::StateSet state;
  Solver solver(model, session_.device(), precision_, state, session_.ranks());
  solver.start();
  for (std::size_t next = 0; next <= times.size(); ++next) {
    const double until = next < times.size() ? times[next] : model.end;
    while (solver.time() < until && !solver.steady()) {
      if (session_.should_stop(0)) {
        session_.stop();
        return false;
      }
      solver.step(until);
      session_.count_steps(1);
      session_.show_progress(std::lerp(fraction_before, fraction_after, solver.time() / model.end),
                             [&] { return fmt::format("{}, t = {:.6g} s", label, solver.time()); });
    }
    visit(solver);
  }
  return true;
}

KeyValue key_value(const TomlValue& value) {
  if (value.is_number()) return value.number();
  if (value.is_text()) return value.text();
  if (value.is_list()) {
    KeyValue::List items;
    for (const TomlValue& item : value.items()) items.push_back(key_value(item));
    return items;
  }
  if (!value.is_table()) {
    const std::string written = value.flattened().at(value.name());  // A truth value or a date.
    if (written == "true" || written == "false") return value.boolean();
    return written;
  }
  KeyValue::Section entries;
  for (const TomlValue& entry : value.entries()) entries.emplace_back(entry.key(), key_value(entry));
  return entries;
}

}  // namespace fluvia::flood
