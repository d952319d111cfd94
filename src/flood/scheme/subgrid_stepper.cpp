#include "flood/scheme/subgrid_stepper.hpp"

#include <algorithm>

namespace fluvia::flood {
namespace {

/// Each strip is a wide channel of its own, under one level and one slope.
Section<double> section_at(double level, const std::vector<Strip>& strips, double length) {
  constexpr double least_manning = 1e-5;
  double area = 0;
  double conveyance = 0;
  double critical = 0;
  for (const Strip& strip : strips) {
    const double depth = level - strip.bed;
    if (depth <= 0) continue;
    area += strip.width * depth;
    conveyance += strip.width * square(depth) * inverse_cube_root(std::max(depth, 1e-30)) /
                  std::max(strip.manning, least_manning);
    critical += strip.width * depth * std::sqrt(depth);
  }
  if (area == 0) return {0, 0, 0};
  return {.area = area / length,
          .ease = conveyance / area * std::sqrt(conveyance / area),
          .depth = square(critical / area)};
}

/// Those between active cells, once each, and those that have a condition.
std::vector<Face> passable_faces(const Case& model) {
  const Terrain& terrain = model.terrain;
  std::vector<Face> faces;
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    for (const Face face : {Face{cell, 0}, Face{cell, 2}}) {
      const int other = terrain.beyond(face);
      if (terrain.active(cell) && other >= 0 && terrain.active(other)) faces.push_back(face);
    }
  }
  for (const Boundary& boundary : model.boundaries)
    std::ranges::copy(boundary.faces, std::back_inserter(faces));
  return faces;
}

}  // namespace

SubgridStepper::SubgridStepper(const Case& model, const Layout& layout, const Reals& reals,
                               device::Module& module)
    : accelerate_(module),
      fill_(module),
      trials_(reals.zeros(layout.face_entries())),
      openings_(reals.zeros(layout.face_entries())) {
  tabulate_cells(model, layout, reals);
  tabulate_faces(model, layout, reals);
}

void SubgridStepper::tabulate_cells(const Case& model, const Layout& layout, const Reals& reals) {
  const StorageCurves& storage = model.subgrid->storage;
  std::vector<double> heights;
  for (const int cell : layout.spread([](int own) { return own; }, -1)) {
    for (int k = 0; k < Knots::count; ++k)
      heights.push_back(cell < 0 ? Knots::of_cell<double>(k)
                                 : storage.heights[std::size_t(cell) * Knots::count + k]);
  }
  heights_ = reals(heights);
  last_depths_ = reals(layout.spread([&](int cell) { return storage.last_depths[cell]; }, 1.0));
  covers_ = reals(layout.spread([&](int cell) { return storage.covers[cell]; }, 1.0));
}

void SubgridStepper::tabulate_faces(const Case& model, const Layout& layout, const Reals& reals) {
  constexpr double headroom = 2;  // In metres: the last interval lies above all the strips.
  constexpr std::size_t numbers = Section<double>::numbers;
  const Terrain& terrain = model.terrain;
  const double datum = terrain.datum();
  std::vector<double> sills(layout.face_entries(), -no_crest<double>());
  std::vector<double> spans(sills.size(), 1);
  std::vector<double> velocities(sills.size());
  std::vector<double> sections(sills.size() * Knots::count * numbers);
  for (const Face& face : passable_faces(model)) {
    const int entry = layout.entry(face, false).index;
    const std::vector<Strip> strips = entry < 0 ? std::vector<Strip>() : model.strips(face);
    if (strips.empty()) continue;
    const auto [lowest, highest] = std::ranges::minmax(strips, {}, &Strip::bed);
    sills[entry] = lowest.bed - datum;
    spans[entry] = 1.1 * (highest.bed - lowest.bed) + headroom;
    for (int k = 1; k < Knots::count; ++k) {
      const auto [area, ease, depth] =
          section_at(lowest.bed + spans[entry] * Knots::of_face<double>(k), strips, terrain.length(face));
      std::ranges::copy(std::array{area, ease, depth},
                        &sections[(std::size_t(entry) * Knots::count + k) * numbers]);
    }
    const int other =
        terrain.beyond(face) >= 0 && terrain.active(terrain.beyond(face)) ? terrain.beyond(face) : face.cell;
    const Field& given = face.side < 2 ? model.u : model.v;
    MeanVelocity<double> start;
    for (const int cell : {face.cell, other}) start.add(given[cell], model.depth[cell]);
    velocities[entry] = start.value();
  }
  sills_ = reals(sills);
  spans_ = reals(spans);
  sections_ = reals(sections);
  velocities_ = reals(velocities);
}

void SubgridStepper::move_water(Seams& seams, const RasterCells& cells, const Step& step) {
  const auto state = [&](const Step& part) {
    return SubgridState{.cells = cells,
                        .step = part,
                        .velocities = velocities_,
                        .trials = trials_,
                        .heights = heights_,
                        .last_depths = last_depths_,
                        .covers = covers_,
                        .sills = sills_,
                        .spans = spans_,
                        .sections = sections_};
  };
  const auto west = [&](const RealView& faces) { return RealView{faces.data, cells.stored}; };
  const auto south = [&](const RealView& faces) {
    return RealView{static_cast<char*>(faces.data) + trials_.element_bytes() * cells.stored, cells.stored};
  };
  seams.run(Seams::cells,
            {step.from.depth, step.from.u, step.from.v, west(velocities_), south(velocities_),
             west(cells.discharges), south(cells.discharges)},
            accelerate_, step, [&](const Step& part) { return AccelerateFaces{state(part)}; });
  seams.run(Seams::cells, {west(trials_), south(trials_), west(openings_), south(openings_)}, fill_, step,
            [&](const Step& part) { return FillCells{state(part)}; });
}

}  // namespace fluvia::flood
