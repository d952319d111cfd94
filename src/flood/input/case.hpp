#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "flood/input/structures.hpp"
#include "flood/input/subgrid.hpp"
#include "flood/input/terrain.hpp"
#include "flood/input/time_series.hpp"
#include "flood/physics/boundary.hpp"
#include "flood/physics/infiltration.hpp"
#include "flood/physics/riemann.hpp"
#include "formats/series.hpp"

// A checked flood case, in SI units. Every list of concentrations has one entry for each solute.

namespace fluvia::flood {

struct Solute {
  std::string name;
  Field initial;
  double dispersion = 0;  ///< m²/s
  double decay = 0;       ///< 1/s
  /// In place of `dispersion`: that along the flow and across it, over the depth times the friction velocity.
  double along = 0;
  double across = 0;

  bool is_stirred() const { return along > 0 || across > 0; }
};

/// Faces that no boundary lists are walls.
struct Boundary {
  std::string name;
  BoundaryKind kind = BoundaryKind::wall;
  TimeSeries value;  ///< A depth, a level, or the discharge that enters through all the faces.
  std::vector<TimeSeries> concentrations;
  std::vector<Face> faces;
  std::optional<double> slope;  ///< Of the water that leaves through an outflow, if the case gives it.
  bool is_overfall = false;     ///< Whether the case gives it a depth of 0 throughout.
  TimeSeries rating;            ///< The discharge that leaves, with the level in place of the time.
  /// What turns the slope across a line into that across the staircase of faces along it.
  double slope_factor = 1;
};

struct Inflow {
  std::vector<int> cells;  ///< The water rises alike in all of them.
  TimeSeries discharge;
  std::vector<TimeSeries> concentrations;
};

/// A map that multiplies the rain's rate until the next one starts. It is read when its time comes.
struct RainMap {
  double start = 0;
  std::filesystem::path file;
  FieldRules rules;
  Field given;                                        ///< In place of the file.
  std::shared_ptr<const formats::RasterFile> frames;  ///< The open file, if it holds a series.
  int band = 1;
};

struct Rain {
  TimeSeries rate;  ///< m/s
  std::vector<RainMap> maps;
  std::vector<TimeSeries> concentrations;
};

struct Infiltration {
  /// Horton: final rate, initial rate and decay. Green-Ampt: conductivity, and suction times deficit. A curve
  /// number: the retention.
  using Soil = std::array<double, 3>;

  InfiltrationLaw law = InfiltrationLaw::none;
  std::map<int, Soil> soils;  ///< By id. Other ids take up nothing.
  Field ids{1};
};

/// The run ends once no depth changes by more than either bound, and as much water leaves as enters.
struct SteadyState {
  double per_second = 0;
  double per_step = 0;
  double after = 0;
};

struct Gauge {
  std::string id;
  int cell;
  int pixel = cell;  ///< Its cell of the ground.
};

/// The times at which something is written. The end of the run is always one.
struct Schedule {
  double every = 0;
  std::vector<double> times;  ///< Rising.

  /// The first time after `time`; infinite if there is none.
  double next(double time) const;
  bool starts_at_zero() const { return every > 0 || (!times.empty() && times.front() == 0); }
};

struct OutputOptions {
  Schedule maps;
  Schedule gauges;
  bool geotiff = true;
  bool vtk = false;
  bool fluxos = false;
  bool duration = false;  ///< These two maps cost time in every step.
  bool direction = false;
  double cell_size = 0;  ///< Of the GeoTIFFs of a mesh; 0 for that of a typical triangle.
  double arrival_depth = 0.1;
  double flooded_depth = 0.001;  ///< Less water counts as dry in maps of level, speed and concentration.
};

struct Numerics {
  bool second_order = true;
  RiemannSolver flux = RiemannSolver::hllc;
  double courant = 0.9;
  double max_step = INFINITY;
  bool single_precision = false;
};

struct SeriesFile {
  std::string key;
  std::filesystem::path file;  ///< Empty for a program's table.
  TimeSeries series;
};

struct CoverClass {
  std::string id;
  std::string name;
  double manning = 0;
};

struct Case {
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> raster_parts;  ///< See `formats::Raster::parts`.
  std::vector<SeriesFile> series_files;
  std::vector<std::string> notes;
  std::map<std::string, std::string> keys;  ///< All the values of the case, as text.

  Terrain terrain;
  std::optional<Subgrid> subgrid;
  Field manning;
  std::vector<CoverClass> cover_classes;  ///< Those that the terrain has.
  double gravity = 9.81;
  /// The eddy viscosity over the depth and the friction velocity: the transverse mixing coefficient
  /// of natural rivers in Fischer et al., Mixing in Inland and Coastal Waters (1979), chapter 5.
  double mixing = 0.6;
  Field depth;  ///< The mean over each cell.
  Field u;
  Field v;
  Field wet_time;  ///< How long each cell has held water at the start.
  std::vector<Solute> solutes;

  std::vector<Boundary> boundaries;
  std::vector<Inflow> inflows;
  Rain rain;
  Infiltration infiltration;

  std::vector<Path> levee_lines;
  std::vector<BarrierFace> barriers;
  std::vector<std::pair<Point, std::string>> lost_levees;  ///< Those on the terrain that cross no face.
  std::vector<Breach> breaches;
  std::vector<Culvert> culverts;
  std::vector<Pump> pumps;
  std::vector<CrossSection> sections;

  formats::CaseStart calendar;  ///< What the time stamps of series count from.
  double start = 0;
  double end = 0;
  std::optional<SteadyState> steady;
  Numerics numerics;
  OutputOptions output;
  std::vector<Gauge> gauges;

  /// The finest terrain, which the maps show. Its cells are the solver's, unless there is a sub-grid.
  const Terrain& ground() const { return subgrid ? subgrid->ground : terrain; }
  int cell_over(int pixel) const { return subgrid ? subgrid->owners[pixel] : pixel; }
  std::vector<int> cells_over(std::vector<int> pixels) const;
  /// The water of a mean depth in a cell.
  Pool<double> pool(int cell, double mean_depth) const {
    return subgrid ? subgrid->storage.pool(cell, mean_depth) : Pool<double>{mean_depth, 1};
  }
  /// The depth on a cell of the ground, where the water stands so high above the bed of the cell over it.
  double depth_on(int pixel, double height) const;
  /// The profile of a face on the boundary.
  std::vector<Strip> strips(const Face& face) const;

  bool reports_discharges() const { return !sections.empty() || !culverts.empty() || !pumps.empty(); }
  bool stirs() const { return std::ranges::any_of(solutes, &Solute::is_stirred); }
  bool keeps_discharges() const { return !solutes.empty() || !sections.empty() || subgrid; }
  bool mixes() const { return mixing > 0 && (manning.uniform > 0 || !manning.values.empty()); }
  /// Every series of the forcing.
  std::vector<const TimeSeries*> series() const;
  std::string describe() const;
  /// Frees what a solver reads only while it is made. The ground stays if results are written from it.
  void shed(bool keep_ground);
};

}  // namespace fluvia::flood
