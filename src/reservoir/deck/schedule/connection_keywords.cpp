#include <fmt/core.h>

#include <algorithm>

#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

Command read_well(const NamedRecord& record, const ReadContext& context) {
  DefineWell well{
      .name = record.text("well"),
      .group = read_group(record, "group"),
      .preferred_phase = record.choice<Phase>(
          "preferred_phase", {{"WATER", water}, {"OIL", oil}, {"GAS", gas}, {"LIQ", oil}}, oil),
      .status_when_closed = record.choice<WellStatus>(
          "closing", {{"SHUT", WellStatus::shut}, {"STOP", WellStatus::stopped}}, WellStatus::shut),
      .crossflow = record.yes("crossflow", true)};
  if (record.has("i")) well.head[0] = record.coordinate("i", 0);
  if (record.has("j")) well.head[1] = record.coordinate("j", 1);
  if (!well.head[0] && !well.head[1]) {
    if (const auto head = head_of_trajectory(context, well.name)) well.head = {(*head)[0], (*head)[1]};
  }
  if (record.number("reference_depth") >= 0) well.reference_depth = record.number("reference_depth");

  const std::vector<int>& regions = context.model.regions.fluid_in_place;
  well.regional_voidage =
      record.integer("voidage_region") != 0 && std::ranges::min(regions) != std::ranges::max(regions);
  const int pvt_table = record.integer("pvt_table");
  if (pvt_table > 1 || (pvt_table == 1 && context.model.properties.pvt.size() > 1))
    record.refuse("pvt_table");
  return well;
}

Command read_connections(const NamedRecord& record, const ReadContext&) {
  const double diameter = record.number("diameter");
  Connect connect{.wells = record.wells(),
                  .first_layer = record.coordinate("first_layer", 2),
                  .last_layer = record.coordinate("last_layer", 2),
                  .open = read_status(record) == WellStatus::open,
                  .saturation_region = record.integer("saturation_table") - 1,
                  .axis = record.choice<int>("direction", {{"X", 0}, {"Y", 1}, {"Z", 2}}, 2),
                  .radius = (diameter > 0 ? diameter : units::foot) / 2,
                  .skin = record.number("skin"),
                  .factor = record.number("factor"),
                  .flow_capacity = record.number("flow_capacity"),
                  .equivalent_radius = record.number("equivalent_radius")};
  if (connect.first_layer > connect.last_layer)
    record.fail("first_layer", fmt::format("is larger than item {}", record.position("last_layer")));
  if (record.integer("i") > 0) connect.column[0] = record.coordinate("i", 0);
  if (record.integer("j") > 0) connect.column[1] = record.coordinate("j", 1);
  return connect;
}

/// Reads a record of WELSPECL or COMPDATL as its twin for the main grid, with the cells of the item "grid".
template <class Twin, Command (*read_twin)(const NamedRecord&, const ReadContext&)>
Command read_in_local_grid(const NamedRecord& record, const ReadContext& context) {
  const std::vector<LocalGrid>& grids = context.model.grid.local_grids;
  const auto grid = std::ranges::find(grids, record.text("grid"), &LocalGrid::name);
  if (grid == grids.end()) record.fail("grid", "names no local grid of CARFIN");
  const Source local{.units = context.source.units, .lattice = {grid->mesh->dimensions}};
  Twin command = std::get<Twin>(read_twin(record.within(local), context));
  command.local_grid = static_cast<int>(grid - grids.begin());
  return command;
}

std::vector<Item> with_grid_at(std::vector<Item> items, int position) {
  items.insert(items.begin() + position - 1, {"grid"});
  return items;
}

/// An item that picks connections, less `first`. Zero or a default picks any.
std::optional<int> picked(const NamedRecord& record, std::string_view name, int first) {
  if (!record.has(name) || record.integer(name) <= 0) return std::nullopt;
  return record.integer(name) - first;
}

/// Empty if the record means the well as a whole.
std::optional<ConnectionChoice> read_choice(const NamedRecord& record) {
  bool names_connections = false;
  for (const char* name : {"i", "j", "k", "first_completion", "last_completion"})
    names_connections |= record.has(name) && record.integer(name) >= 0;
  if (!names_connections) return std::nullopt;
  return ConnectionChoice{.column = {picked(record, "i", 1), picked(record, "j", 1)},
                          .first_layer = picked(record, "k", 1),
                          .last_layer = picked(record, "k", 1),
                          .first_completion = picked(record, "first_completion", 0),
                          .last_completion = picked(record, "last_completion", 0)};
}

Command read_opening(const NamedRecord& record, const ReadContext&) {
  const WellStatus status = read_status(record);
  const std::optional<ConnectionChoice> choice = read_choice(record);
  if (!choice) return SetWellStatus{.wells = record.wells(), .status = status};
  return SetConnectionStatus{
      .wells = record.wells(), .connections = *choice, .open = status == WellStatus::open};
}

Command read_index_multiplier(const NamedRecord& record, const ReadContext&) {
  return ScaleWellIndex{
      .wells = record.wells(), .connections = read_choice(record), .factor = record.non_negative("factor")};
}

Command read_productivity(const NamedRecord& record, const ReadContext&) {
  return SetProductivity{.wells = record.wells(), .index = record.positive("index")};
}

std::vector<DatedCommand> read_index_tables(const ReadContext& context) {
  DefineIndexTables command;
  for (const Table& table : read_tables(context.keyword, context.source.count("PIMTDIMS", 1), {1, 1})) {
    table.require_range(1, 1e-30, 1e30);
    command.tables.push_back(table.curve(1));
  }
  return {{.command = command, .origin = {.subject = context.keyword.name, .where = context.keyword.where}}};
}

Command read_index_table(const NamedRecord& record, const ReadContext&) {
  return SetIndexTable{.wells = record.wells(), .table = record.integer("table")};
}

Command read_completions(const NamedRecord& record, const ReadContext&) {
  return SetCompletion{.wells = record.wells(),
                       .connections = {.column = {picked(record, "i", 1), picked(record, "j", 1)},
                                       .first_layer = picked(record, "first_layer", 1),
                                       .last_layer = picked(record, "last_layer", 1)},
                       .completion = record.integer("completion")};
}

Command read_order(const NamedRecord& record, const ReadContext&) {
  using enum ConnectionOrder;
  return SetConnectionOrder{.wells = record.wells(),
                            .order = record.choice<ConnectionOrder>(
                                "order", {{"TRACK", track}, {"DEPTH", depth}, {"INPUT", input}}, track)};
}

Command read_list(const NamedRecord& record, const ReadContext&) {
  using enum EditWellList::Edit;
  EditWellList command{.list = record.text("list"),
                       .edit = record.choice<EditWellList::Edit>(
                           "edit", {{"NEW", create}, {"ADD", add}, {"DEL", remove}, {"MOV", move}})};
  const Record& all = record.record();
  for (int item = record.position("wells"); item <= all.size(); ++item) {
    if (all.has(item)) command.wells.push_back(all.text(item));
  }
  return command;
}

}  // namespace

CommandKeywords connection_keywords() {
  // clang-format off
  const std::vector<Item> well_items{
      {"well"}, {"group"}, {"i"}, {"j"}, {"reference_depth", as::length, -1}, {"preferred_phase"},
      ignored("drainage_radius"), only_as("inflow_equation", "STD NO"), {"closing"}, {"crossflow"},
      {"pvt_table", as::number, 0}, only_as("density_model", "SEG"), {"voidage_region", as::number, 0},
      ignored("for_streamlines"), ignored("for_streamlines_too"), only_as("well_model", "STD"),
      only("mixing_table", 0)};
  const std::vector<Item> connection_items{
      {"wells"}, {"i", as::number, 0}, {"j", as::number, 0}, {"first_layer"}, {"last_layer"}, {"status"},
      {"saturation_table", as::number, 0}, {"factor", as::transmissibility, 0}, {"diameter", as::length, 0},
      {"flow_capacity", as::flow_capacity, 0}, {"skin", as::number, 0}, only("d_factor", 0), {"direction"},
      {"equivalent_radius", as::length, 0}};
  return {
      {"WELSPECS", well_items, read_well},
      {"WELSPECL", with_grid_at(well_items, 3), read_in_local_grid<DefineWell, read_well>},
      {"COMPDAT", connection_items, read_connections},
      {"COMPDATL", with_grid_at(connection_items, 2), read_in_local_grid<Connect, read_connections>},
      {"WELPI", {{"wells"}, {"index"}}, read_productivity},
      {"WELOPEN", {{"wells"}, {"status"}, {"i"}, {"j"}, {"k"}, {"first_completion"}, {"last_completion"}},
       read_opening},
      {"WPIMULT",
       {{"wells"}, {"factor", as::number, 1}, {"i"}, {"j"}, {"k"}, {"first_completion"}, {"last_completion"}},
       read_index_multiplier},
      {.name = "PIMULTAB", .shape = deck::Shape::tables, .read_whole = read_index_tables},
      {"WPITAB", {{"wells"}, {"table", as::number, 0}}, read_index_table},
      {"COMPLUMP", {{"wells"}, {"i"}, {"j"}, {"first_layer"}, {"last_layer"}, {"completion"}}, read_completions},
      {"COMPORD", {{"wells"}, {"order"}}, read_order},
      {"WLIST", {{"list"}, {"edit"}, {"wells"}}, read_list}};
  // clang-format on
}

}  // namespace fluvia::reservoir
