#pragma once

#include <array>
#include <concepts>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fluvia/simulation.hpp"

namespace fluvia::reservoir {

/// A relative permeability that rises as a power from zero at the saturation `residual` to `end_point`
/// at `full`.
struct Corey {
  double residual = 0;
  double full = 1;
  double end_point = 1;
  double exponent = 2;
};

/// The curve of Lomeland, Ebeltoft and Thomas over the same range.
struct Let {
  double residual = 0;
  double full = 1;
  double end_point = 1;
  double l = 2;
  double e = 1;
  double t = 2;
};

/// Replaces a property of the cells, or adds one that other formulas may use. A formula is in SI units and
/// names other properties, as in `{"oil_viscosity", "2e-3 * exp(1e-8 * pressure)"}`. A curve defines a
/// relative permeability. docs/reservoir.md lists the names.
struct Property {
  std::string name;
  std::variant<std::string, Corey, Let> definition;
};

/// Changes limits of wells, as WELTARG does. Values are in the deck's units, and infinity lifts a limit.
struct SetTarget {
  std::string wells;  ///< A name, a pattern or a list.
  std::optional<double> oil_rate;
  std::optional<double> water_rate;
  std::optional<double> gas_rate;
  std::optional<double> liquid_rate;
  std::optional<double> reservoir_rate;
  std::optional<double> bhp;
  std::optional<double> thp;
};

enum class Status { open, stopped, shut };

/// Acts as WELOPEN does.
struct SetStatus {
  std::string wells;
  Status status = Status::open;
};

/// A text holds keywords of the SCHEDULE section.
using Instruction = std::variant<SetTarget, SetStatus, std::string>;

/// What a model adds to the schedule of its deck.
struct ScheduleChanges {
  /// It acts after the deck's keywords of that day, which becomes a report time if it is none.
  void add(double day, Instruction instruction) { by_day.emplace(day, std::move(instruction)); }

  std::multimap<double, Instruction> by_day;
};

/// Keywords that go at the end of a section.
struct Addition {
  std::string section;  ///< Such as "GRID".
  /// As a deck has them. With `numbers`, it is the name of the one keyword that takes those.
  std::string text;
  std::optional<std::vector<double>> numbers;
  std::string origin = "the model";  ///< What an error in them names.
  bool has_lines = true;             ///< Whether it names the line of the text too.
};

/// A deck with changes, in the deck's units. Its files are read, and all is checked, when a run starts. They
/// are never written. An array has a value for each cell, active or not, with i changing fastest.
struct Model {
  Model() = default;
  template <class Path>
  requires std::constructible_from<std::filesystem::path, Path> Model(const Path& main_file)
      : deck(main_file) {}

  std::array<int, 3> dimensions() const;
  /// An array of any section, such as PERMX, TRANX, SWL, SATNUM or PRESSURE, as the model now gives or
  /// computes it. Throws InputError if it has no such values.
  std::vector<double> array(const std::string& name) const;
  /// The same, kept in `arrays` to be changed in place.
  std::vector<double>& edit_array(const std::string& name);

  std::filesystem::path deck;  ///< Without one, the additions are all.
  std::vector<Addition> additions;
  /// Each takes effect at the end of its section, so what the deck has copied from it stays. NaN leaves a
  /// value as it is. One of the initial state replaces EQUIL by the state that it gives.
  std::map<std::string, std::vector<double>> arrays;
  ScheduleChanges schedule;
  std::vector<Property> properties;
};

/// Its values are the summary vectors, and its fields those of a restart file.
class Simulation : public BasicSimulation {
 public:
  /// Throws InputError if the model is at fault.
  explicit Simulation(const Model& model, const RunOptions& options = {});

  /// Takes effect with the next step, after the deck's keywords of the present time. Throws InputError, and
  /// changes nothing, if it makes no sense or needs a well, a connection or a table that the schedule never
  /// names.
  void apply(const Instruction& instruction) { apply_together({instruction}); }
  /// A well need be whole only after the last.
  void apply_together(const std::vector<Instruction>& instructions);
  Simulation fork(const RunOptions& options = {});

 private:
  explicit Simulation(std::unique_ptr<run::LiveRun> live);
};

/// Runs a model, or the path of a deck, as `fluvia reservoir` does. `properties` follow the model's own.
RunOutcome simulate(const Model& model, const RunOptions& options = {},
                    const std::vector<Property>& properties = {});

/// The deck and every file that it reads.
std::vector<std::filesystem::path> input_files(const Model& model);

/// The properties of the cells in the order of their evaluation, each with what it depends on.
std::string describe_properties(const Model& model, const std::vector<Property>& properties = {});

}  // namespace fluvia::reservoir
