#include "reservoir/wells/well_system.hpp"

#include <algorithm>
#include <map>

namespace fluvia::reservoir {

WellSystem::WellSystem(const Case& model, const Cells& cells, const WellLayout& layout,
                       const LiftTables& lift, const StoredLayout& stored, run::StateSet& state)
    : model_(model),
      cells_(cells),
      all_(layout),
      share_(cells.domain(), layout, cells.features().components() + 1,
             sizeof(ConnectionReport) / sizeof(double)),
      layout_(share_.layout()),
      constants_(&cells.device()),
      slot_starts_(constants_.keep(layout_.slot_starts())),
      lift_{constants_.keep(lift.tables()), constants_.keep(lift.pool())},
      host_settings_(layout_.well_count()),
      host_slots_(layout_.slot_count(), {-1}),
      host_segments_(layout_.segment_count()),
      host_devices_(cells.features().flow_devices ? layout_.segment_count() : 0),
      host_open_slots_(layout_.slot_count()),
      host_saturation_regions_(layout_.slot_count(), -1),
      host_offset_heads_(layout_.slot_count()),
      host_reports_(layout_.well_count()),
      roles_(layout.slot_count()) {
  device::Device& device = cells.device();
  const int b = cells.features().components();
  const std::size_t wells = layout_.well_count();
  const std::size_t slots = layout_.slot_count();
  const std::size_t segments = layout_.segment_count();
  const auto zeros = [&](std::size_t count) { return device::Buffer<double>::zeros(device, count); };
  settings_ = {device, host_settings_};
  slots_ = {device, host_slots_};
  segments_ = {device, host_segments_};
  devices_ = {device, host_devices_};
  open_slots_ = {device, host_open_slots_};
  saturation_regions_ = {device, host_saturation_regions_};
  offset_heads_ = zeros(slots);
  unknowns_ = zeros(segments * (b + 1));
  modes_ = {device, std::vector<int>(wells, unstarted)};
  trial_unknowns_ = zeros(unknowns_.size());
  trial_modes_ = {device, wells};
  heads_ = zeros(slots);
  top_densities_ = zeros(wells);
  sandfaces_ = zeros(slots * SandfacesView::module_plane(b, cells.features().numbers_in(module_sandface)));
  segment_systems_ = {device, segments, static_cast<std::size_t>(segment_system_bytes(b))};
  connection_systems_ = {device, slots, static_cast<std::size_t>(connection_system_bytes(b))};
  reports_ = {device, wells};
  connection_reports_ = zeros(slots * sizeof(ConnectionReport) / sizeof(double));
  list_perforated_cells();
  for (int slot = 0; slot < layout.slot_count(); ++slot) {
    const int cell = layout.cell_of(slot);
    sites_.push_back(
        {model.regions.pvt[cell], model.grid.depth[cell],
         !model.modules.empty() ? model.grid.pore_volume[cell] / model.grid.bulk_volume[cell] : 0,
         model.initial.temperature.empty() ? 0 : model.initial.temperature[cell]});
  }
  state.add("well_unknowns", unknowns_, share_.of_segments());
  state.add("well_modes", modes_, share_.of_wells());
  state.add("connection_reports", connection_reports_, share_.of_slots());
  state.add("connection_roles", roles_);
  state.relocate("well_unknowns", stored.sources({.per_segment = b + 1}));
  state.relocate("well_modes", stored.sources({.per_well = 1}));
  state.relocate("connection_reports",
                 stored.sources({.per_slot = sizeof(ConnectionReport) / sizeof(double)}));
  state.relocate("connection_roles", stored.sources({.per_slot = 1}));
}

void WellSystem::list_perforated_cells() {
  std::vector<int> slot_cells;
  std::map<int, std::vector<int>> by_cell;
  for (const Link& link : links()) {
    by_cell[link.row].push_back(static_cast<int>(slot_cells.size()));
    slot_cells.push_back(link.row);
  }
  std::vector<int> cells;
  std::vector<int> starts = {0};
  std::vector<int> slots;
  for (const auto& [cell, own] : by_cell) {
    cells.push_back(cell);
    slots.insert(slots.end(), own.begin(), own.end());
    starts.push_back(static_cast<int>(slots.size()));
  }
  slot_cells_ = constants_.keep(slot_cells);
  perforated_ = {constants_.keep(cells), constants_.keep(starts), constants_.keep(slots)};
}

void WellSystem::place_well(int index, const Well& well, std::span<const Connection* const> open,
                            double index_multiplier) {
  const int first_slot = layout_.first_slot(index);
  const int first_segment = layout_.first_segment(index);
  const bool segmented = well.segments.size() > 1;
  for (int slot = first_slot; slot < layout_.end_slot(index); ++slot) host_slots_[slot].well = -1;
  for (int s = 0, next = 0; s == 0 || s < std::ssize(well.segments); ++s) {
    const Segment segment = segmented ? well.segments[s] : Segment{.depth = well.reference_depth};
    const int first_open = first_slot + next;
    for (; next < std::ssize(open) && (!segmented || open[next]->segment == s); ++next) {
      const Connection& connection = *open[next];
      const Site& site = sites_[all_.slot_of(index, connection)];
      const int slot = host_open_slots_[first_slot + next] = layout_.slot_of(index, connection);
      host_slots_[slot] = {index, first_segment + s, index_multiplier * connection.factor, connection.depth,
                           connection.shear_area * site.porosity};
      host_saturation_regions_[slot] = connection.saturation_region;
      host_offset_heads_[slot] = segmented ? model_.gravity * (connection.depth - site.depth) : 0;
    }
    if (!host_devices_.empty()) host_devices_[first_segment + s] = segment.device;
    host_segments_[first_segment + s] = {s == 0 ? -1 : first_segment + segment.outlet,
                                         first_open,
                                         first_slot + next,
                                         segment.depth,
                                         {segment.length, segment.diameter, segment.roughness, segment.area}};
  }
}

WellSetting& WellSystem::connect(int index, const Well& well, std::vector<const Connection*> open,
                                 double index_multiplier) {
  const int segment_count = std::max(static_cast<int>(well.segments.size()), 1);
  if (segment_count > 1) std::ranges::stable_sort(open, {}, &Connection::segment);
  const std::size_t placed = share_.owns(index) ? open.size() : 0;
  place_well(index, well, std::span(open).first(placed), index_multiplier);

  std::vector<bool> is_used(all_.end_slot(index) - all_.first_slot(index));
  for (const Connection* connection : open)
    is_used[all_.slot_of(index, *connection) - all_.first_slot(index)] = true;
  const int role = 4 * segment_count + (well.producer ? phase_count : well.phase);
  bool changed = false;
  for (int slot = all_.first_slot(index); slot < all_.end_slot(index); ++slot) {
    const int now = is_used[slot - all_.first_slot(index)] ? role : 0;
    changed |= std::exchange(roles_[slot], now) != now;
  }
  if (changed) fresh_wells_.push_back(index);

  const Site first = open.empty() ? Site{} : sites_[all_.slot_of(index, *open.front())];
  return host_settings_[index] = {.first_slot = layout_.first_slot(index),
                                  .open_count = static_cast<int>(placed),
                                  .first_segment = layout_.first_segment(index),
                                  .segment_count = segment_count,
                                  .direction = well.producer ? 1 : -1,
                                  .crossflow = well.crossflow,
                                  .friction = well.friction,
                                  .acceleration = well.acceleration,
                                  .pvt_region = first.pvt_region,
                                  .temperature = first.temperature};
}

void WellSystem::wear(int index, const Connection& connection, const Wear& wear) {
  if (!share_.owns(index)) return;
  SlotSetting& slot = host_slots_[layout_.slot_of(index, connection)];
  slot.resistance = wear.resistance / connection.wall_area;
  slot.lost_share = 1 - wear.kept_share;
}

bool WellSystem::upload_geometry() {
  slots_.upload(host_slots_);
  segments_.upload(host_segments_);
  if (!host_devices_.empty()) devices_.upload(host_devices_);
  open_slots_.upload(host_open_slots_);
  saturation_regions_.upload(host_saturation_regions_);
  offset_heads_.upload(host_offset_heads_);
  for (const int well : fresh_wells_) restart(well);
  return !std::exchange(fresh_wells_, {}).empty();
}

WellFrame WellSystem::frame(Moment moment) const {
  const bool of_trial = moment == Moment::after_trial;
  return {.settings = host_settings_,
          .slots = host_slots_,
          .segments = host_segments_,
          .devices = host_devices_,
          .open_slots = host_open_slots_,
          .saturation_regions = host_saturation_regions_,
          .offset_heads = host_offset_heads_,
          .unknowns = (of_trial ? trial_unknowns_ : unknowns_).download(),
          .modes = (of_trial ? trial_modes_ : modes_).download(),
          .heads = heads_.download(),
          .top_densities = top_densities_.download(),
          .connection_reports =
              moment == Moment::before_heads ? connection_reports_.download() : std::vector<double>()};
}

void WellSystem::restore(const WellFrame& frame) {
  host_settings_ = frame.settings;
  host_slots_ = frame.slots;
  host_segments_ = frame.segments;
  host_devices_ = frame.devices;
  host_open_slots_ = frame.open_slots;
  host_saturation_regions_ = frame.saturation_regions;
  host_offset_heads_ = frame.offset_heads;
  upload_geometry();
  upload_settings();
  unknowns_.upload(frame.unknowns);
  modes_.upload(frame.modes);
  heads_.upload(frame.heads);
  top_densities_.upload(frame.top_densities);
  if (!frame.connection_reports.empty()) connection_reports_.upload(frame.connection_reports);
}

WellsView WellSystem::view() {
  return {settings_,
          slots_,
          segments_,
          open_slots_,
          slot_cells_,
          unknowns_,
          modes_,
          heads_,
          top_densities_,
          {sandfaces_, layout_.slot_count()},
          {segment_systems_.address(), segment_systems_.size()},
          {connection_systems_.address(), connection_systems_.size()},
          model_.gravity,
          devices_};
}

const std::vector<WellReport>& WellSystem::solve(bool may_revive, unsigned limits) {
  solve_(layout_.well_count(),
         {cells_.view(), view(), lift_, reports_, connection_report_view(), limits, may_revive});
  reports_.download(host_reports_);
  share_.complete(host_reports_);
  return host_reports_;
}

std::vector<WellReport> WellSystem::try_with(unsigned limits) {
  trial_unknowns_.copy_from(unknowns_);
  trial_modes_.copy_from(modes_);
  WellsView trial = view();
  trial.unknowns = trial_unknowns_;
  trial.modes = trial_modes_;
  solve_(layout_.well_count(), {cells_.view(), trial, lift_, reports_, {}, limits, true});
  std::vector<WellReport> reports = reports_.download();
  share_.complete(reports);
  return reports;
}

std::vector<ConnectionReport> WellSystem::connection_reports() const {
  std::vector<ConnectionReport> reports(layout_.slot_count());
  connection_reports_.read(reports.data(), 0, connection_reports_.size());
  return share_.for_all_slots(std::move(reports));
}

std::vector<double> WellSystem::cell_temperatures() const {
  if (!cells_.features().thermal) return {};
  std::vector<double> own(layout_.slot_count());
  sandfaces_.download(own, own.size() * SandfacesView::temperature_plane(cells_.features().components()));
  return share_.for_all_slots(std::move(own));
}

std::vector<double> WellSystem::segment_unknowns() const {
  std::vector<double> unknowns = unknowns_.download();
  const std::ptrdiff_t each = cells_.features().components() + 1;
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (share_.owns(w)) continue;
    std::fill(unknowns.begin() + each * layout_.first_segment(w),
              unknowns.begin() + each * layout_.first_segment(w + 1), 0);
  }
  cells_.ranks().sum(unknowns);
  return unknowns;
}

std::vector<linalg::Border::Link> WellSystem::links() const {
  std::vector<Link> links;
  for (int well = 0; well < layout_.well_count(); ++well) {
    for (int slot = layout_.first_slot(well); slot < layout_.end_slot(well); ++slot) {
      links.push_back({well, cells_.ordering().renumbered[layout_.cell_of(slot)]});
    }
  }
  return links;
}

void WellSystem::subtract_product(View<const float> x, View<double> y) {
  respond_(layout_.well_count(), {view(), x, cells_.features().components(), cells_.count()});
  add_response_(perforated_.cells.size, {view(), perforated_, y, cells_.count(), -1});
}

void WellSystem::add_pressure_product(View<const float> pressure, View<float> residual) {
  respond_(layout_.well_count(), {view(), pressure, 1, cells_.count()});
  add_pressure_response_(perforated_.cells.size, {view(), perforated_, residual, cells_.count(), 1});
}

void WellSystem::form_pressure_entries(const linalg::ScalarMatrixView& pressure,
                                       const linalg::BorderPlaces& places, View<const float> weights) {
  form_pressure_entries_(layout_.well_count(),
                         {view(), slot_starts_, pressure, places, weights, cells_.count()});
}

}  // namespace fluvia::reservoir
