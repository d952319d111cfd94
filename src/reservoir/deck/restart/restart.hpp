#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

/// The arrays of the main grid in the report step that RESTART names.
struct Restart {
  const Keyword* keyword = nullptr;
  std::filesystem::path file;
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<std::string>> texts;

  [[noreturn]] void fail(const std::string& what) const;
  /// One of INTEHEAD.
  int head(int place) const;
  /// One of the numbers of an owner, each of which has as many as INTEHEAD says at `length`. 0 if it has
  /// fewer.
  double entry(const std::string& array, int length, int owner, int place) const;
  const std::string& name(const std::string& array, int length, int owner) const;
  /// The names of the groups by their places, with FIELD last. Unused places are empty.
  std::vector<std::string> group_names() const;
  /// Something in the deck needs what the file cannot give. That is refused, unless the user waives it.
  void lacks(Source& source, const std::string& what) const;
};

/// The unified file of that root name, or else the file of that one step.
std::filesystem::path restart_file_of(const Keyword& keyword);

/// Empty if the deck has no RESTART.
std::optional<Restart> read_restart(const Source& source);

/// Gives the case the file's time, pressures, saturations and totals, in place of any initial state of the
/// deck.
void take_restarted_cells(const Restart& restart, Source& source, Case& model);
/// Once those have been read: the history of the rock, and the state of modules, tracers and heat.
void take_restarted_processes(const Restart& restart, Source& source, Case& model);

/// The deck's commands from before the restart, and then those that make the wells and groups as the file has
/// them.
std::vector<DatedCommand> continue_from(const Restart& restart, std::vector<DatedCommand> earlier,
                                        Source& source, const Case& model);
/// After the rehearsal: refuses a deck that does not restate what the file shows but cannot define.
void check_restarted_field(const Restart& restart, Source& source, const Case& model);

}  // namespace fluvia::reservoir
