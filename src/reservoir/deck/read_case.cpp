#include "reservoir/deck/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "reservoir/deck/audit.hpp"
#include "reservoir/deck/checksums.hpp"
#include "reservoir/deck/imports.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/module_reader.hpp"
#include "reservoir/deck/read_aquifers.hpp"
#include "reservoir/deck/read_face_geometry.hpp"
#include "reservoir/deck/read_local_grids.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/schedule/read_schedule.hpp"

namespace fluvia::reservoir {
namespace {

/// Beyond this a 32-bit index of faces overflows.
constexpr double max_cells = 5e8;

void read_dimensions(Source& source) {
  const Keyword* const grid = source.find("DIMENS") == nullptr ? source.find("SPECGRID") : nullptr;
  const Record& record = (grid != nullptr ? *grid : source.require("DIMENS", "in RUNSPEC")).record();
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    source.lattice.dimensions[axis] = record.integer(axis + 1);
    if (record.integer(axis + 1) < 1) record.fail(fmt::format("item {} must be positive", axis + 1));
    cells *= record.integer(axis + 1);
  }
  if (cells > max_cells) record.fail(fmt::format("a grid has at most {} cells", max_cells));
  require_memory(cells * 8 * sizeof(double), fmt::format("a grid of {} cells", cells), record.where());
  for (const Record* reservoirs : source.records("NUMRES")) reservoirs->accept(1, 1);
}

/// Exporters state the units of an include, and how it was written.
void check_exported_files(const Source& source) {
  for (const Record* record : source.records("FILEUNIT")) {
    if (record->word(1, source.units.name) == source.units.name) continue;
    record->fail(
        fmt::format("this file is in {} units, but the deck is in {}; export the file in the deck's units",
                    record->word(1), source.units.name));
  }
  for (const Record* record : source.records("PETOPTS")) {
    for (int item = 1; item <= record->size(); ++item) record->accept(item, {"INITNNC", "EDITSUPP"});
  }
}

void read_runspec(Source& source, Case& model) {
  const Keyword* system = nullptr;
  for (const units::System& candidate : {units::metric, units::field, units::lab}) {
    const Keyword* const keyword = source.find(candidate.name);
    if (keyword == nullptr) continue;
    if (system != nullptr) keyword->fail(fmt::format("and {} both set the units; keep one", system->name));
    system = keyword;
    source.units = candidate;
  }
  const units::System& unit = model.reporting.units = source.units;
  model.scales = {
      unit.time, {unit.liquid_volume, unit.liquid_volume, unit.gas_volume}, unit.reservoir_volume};
  check_exported_files(source);
  read_dimensions(source);

  const auto has = [&](const char* name) { return source.find(name) != nullptr; };
  model.phases = {has("WATER"), has("OIL"), has("GAS")};
  choose_model(source, model);
  if (std::ranges::count(model.phases, true) == 0)
    source.fail("RUNSPEC needs at least one of WATER, OIL and GAS");
  model.dissolved_gas = has("DISGAS");
  model.vaporised_oil = has("VAPOIL");
  for (const char* name : {"DISGAS", "VAPOIL"}) {
    if (has(name) && !(model.phases[oil] && model.phases[gas]))
      source.find(name)->fail("needs both OIL and GAS");
  }
  if (has("NOGRAV")) model.gravity = 0;
  for (const Record* title : source.records("TITLE")) model.title = title->text(1);
  const Date start = has("START") ? read_date(source.find("START")->record()) : Date{1983};
  model.start = static_cast<std::int64_t>(start.seconds_since(Date{}));
}

Case build_case(Source& source, const ReadOptions& options) {
  Case model;
  read_runspec(source, model);
  std::vector<Source> local_sections = take_local_sections(source);
  CellArrays arrays(source);
  const GridCells cells = read_grid(source, local_sections, arrays, model);
  check_combinations(source, model);
  read_face_geometry(source, arrays, cells, model);
  read_fluids(source, model);
  read_saturation_tables(source, model);
  read_regions(source, arrays, model);
  read_rock(source, arrays, model);
  read_end_points(source, arrays, model);
  read_initial_state(source, arrays, model);
  const std::optional<Restart> restart = read_restart(source);
  if (restart) take_restarted_cells(*restart, source, model);
  if (model.composition) read_composition(source, model);
  read_temperatures(source, arrays, model);
  if (model.thermal) read_thermal(source, arrays, model);
  if (model.thermal) model.thermal->surroundings = read_surrounding_rock(source, cells);
  if (model.composition) place_gas_contacts(source, model);
  if (model.storage) read_storage(source, arrays, model);
  for (const ModuleReader* module : modules_of(source))
    model.modules.push_back(module->read(source, arrays, model));
  read_tracers(source, model);
  model.analytic_aquifers = read_analytic_aquifers(source, cells, model);
  read_summary_requests(source, arrays, model);
  if (restart) take_restarted_processes(*restart, source, model);
  read_schedule(source, cells, options.tuning, restart ? &*restart : nullptr, model);
  return model;
}

Source source_of(deck::Deck parsed, const ReadOptions& options) {
  Source source;
  source.file = parsed.name;
  source.kept_arrays = options.arrays;
  source.foresee_cells = options.foresee_cells;
  source.keywords = std::move(parsed.keywords);
  source.notes = std::move(parsed.notes);
  for (const std::string& name : options.allow) source.waived.push_back(to_upper(name));
  return source;
}

}  // namespace

deck::Deck parse_deck(const std::filesystem::path& path, const ReadOptions& options) {
  deck::Deck parsed = deck::parse(path, keyword_syntax);
  follow_imports(parsed);
  if (options.grid_changes.empty()) return parsed;
  const deck::Deck changes = deck::parse(options.grid_changes, keyword_syntax);
  const auto in_grid = [](const Keyword& keyword) { return keyword.section == Section::grid; };
  if (changes.keywords.empty() || !std::ranges::all_of(changes.keywords, in_grid))
    throw InputError({options.grid_changes.string()},
                     "changes to a grid start with GRID, and have no other section");
  const auto after_grid = std::ranges::find_if(
      parsed.keywords, [](const Keyword& keyword) { return keyword.section > Section::grid; });
  parsed.keywords.insert(after_grid, changes.keywords.begin() + 1, changes.keywords.end());
  parsed.files.insert(parsed.files.end(), changes.files.begin(), changes.files.end());
  return parsed;
}

std::array<int, 3> read_grid_dimensions(deck::Deck parsed) {
  Source source = source_of(std::move(parsed), {});
  read_dimensions(source);
  return source.lattice.dimensions;
}

std::vector<double> read_grid_array(deck::Deck parsed, const std::string& name) {
  Source source = source_of(std::move(parsed), {.allow = {"*"}});
  read_dimensions(source);
  take_local_sections(source);
  CellArrays arrays(source);
  arrays.read(Section::grid);
  return arrays.take(name);
}

LoadedDeck read_case(const std::filesystem::path& path, const ReadOptions& options) {
  return read_case(parse_deck(path, options), options);
}

LoadedDeck read_case(deck::Deck parsed, const ReadOptions& options) {
  LoadedDeck loaded;
  if (options.checksums) loaded.checksums = checksums_of_model(parsed.keywords);
  loaded.files = std::move(parsed.files);
  Source source = source_of(std::move(parsed), options);
  Audit audit(source);
  try {
    loaded.model = build_case(source, options);
  } catch (const InputError&) {
    // An unsupported keyword is the likelier cause.
    audit.enforce();
    throw;
  }
  audit.add_unread_items();
  audit.enforce();
  loaded.notes = std::move(source.notes);
  loaded.arrays = std::move(source.kept_arrays);
  return loaded;
}

}  // namespace fluvia::reservoir
