#pragma once

#include <map>
#include <string>

namespace fluvia::flood {

/// The units of the result files' maps and columns, for run.json.
inline std::map<std::string, std::string> result_units() {
  std::map<std::string, std::string> units{{"t", "s"},        {"arrival_time", "s"},   {"max_hazard", "m2/s"},
                                           {"duration", "s"}, {"direction", "degree"}, {"discharge", "m3/s"},
                                           {"volume", "m3"}};
  for (const char* name : {"length", "bed", "depth", "level", "max_depth", "max_level", "infiltrated"})
    units[name] = "m";
  for (const char* name : {"u", "v", "speed", "velocity", "max_speed"}) units[name] = "m/s";
  return units;
}

}  // namespace fluvia::flood
