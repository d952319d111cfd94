#include <fmt/core.h>

#include <algorithm>

#include "reservoir/summary/summary.hpp"

// The vectors of connections, completions and segments.

namespace fluvia::reservoir {
namespace {

const ConnectionResult* result_of(const Readings& now, int well, int cell) {
  const std::vector<ConnectionResult>& all = now.wells[well].connections;
  const auto found = std::ranges::find(all, cell, &ConnectionResult::cell);
  return found == all.end() ? nullptr : &*found;
}

/// A completion, as if it were a well.
Streams streams_of_completion(const Readings& now, int well, int completion) {
  Streams streams;
  if (!now.in_force->wells[well]) return streams;
  for (const Connection& connection : now.in_force->wells[well]->connections) {
    const ConnectionResult* const result = result_of(now, well, connection.cell);
    for (int phase = 0; phase < phase_count && connection.completion == completion && result != nullptr;
         ++phase) {
      (result->rate[phase] > 0 ? streams.produced : streams.injected).rate.surface[phase] +=
          std::abs(result->rate[phase]);
      streams.produced.total.surface[phase] += result->produced[phase];
      streams.injected.total.surface[phase] += result->injected[phase];
    }
  }
  return streams;
}

}  // namespace

bool Summary::add_connections(const SummaryRequest& request) {
  const auto quantity = connection_quantity(request.mnemonic.substr(1));
  const bool is_factor = request.mnemonic == "CTFAC";
  if (!quantity && !is_factor) return false;
  const std::vector<std::string>& names = model_.schedule.well_names;
  for (const int well : select(request, names)) {
    bool is_found = request.cell < 0;
    for (const Connection& connection : last_state_of(well).connections) {
      const int cell = connection.cell;
      const int address = model_.grid.address(last_state_of(well).local_grid, connection.position);
      if (request.cell >= 0 && request.cell != address) continue;
      is_found = true;
      const Value factor = [well, cell](const Readings& now) {
        const auto& defined = now.in_force->wells[well];
        if (!defined) return 0.0;
        const auto found = std::ranges::find(defined->connections, cell, &Connection::cell);
        return found == defined->connections.end() ? 0 : found->factor;
      };
      const Value flow = [well, cell, quantity](const Readings& now) {
        const ConnectionResult* const result = result_of(now, well, cell);
        return result == nullptr ? 0 : quantity->value(*result);
      };
      add(request.mnemonic, names[well], address + 1,
          is_factor ? Measure::transmissibility : quantity->measure, is_factor ? factor : flow);
    }
    if (!is_found)
      missing_owners_.insert(fmt::format("connection {}:{}", names[well], cell_label(request.cell)));
  }
  return true;
}

bool Summary::add_completions(const SummaryRequest& request) {
  const std::string& mnemonic = request.mnemonic;
  const bool is_at_surface = mnemonic.size() == 5 && mnemonic.back() == 'L' && mnemonic[1] != 'V';
  const auto quantity = is_at_surface ? stream_quantity(mnemonic.substr(1, 3)) : std::nullopt;
  if (!quantity) return false;
  const std::vector<std::string>& names = model_.schedule.well_names;
  for (const int well : select(request, names)) {
    std::set<int> completions;
    for (const Connection& connection : last_state_of(well).connections) {
      if (request.numbers[0] <= 0 || connection.completion == request.numbers[0])
        completions.insert(connection.completion);
    }
    if (completions.empty())
      missing_owners_.insert(fmt::format("completion {}:{}", names[well], request.numbers[0]));
    for (const int completion : completions) {
      add(mnemonic, names[well], completion, quantity->measure,
          [well, completion, value = quantity->value](const Readings& now) {
            return value(streams_of_completion(now, well, completion));
          });
    }
  }
  return true;
}

bool Summary::add_segments(const SummaryRequest& request) {
  const auto quantity = segment_quantity(request.mnemonic.substr(1));
  if (!quantity) return false;
  const std::vector<std::string>& names = model_.schedule.well_names;
  for (const int well : select(request, names)) {
    bool is_found = request.numbers.empty();
    for (const Segment& segment : last_state_of(well).segments) {
      if (!request.numbers.empty() && request.numbers[0] != segment.number) continue;
      is_found = true;
      add(request.mnemonic, names[well], segment.number, quantity->measure,
          [well, number = segment.number, value = quantity->value](const Readings& now) {
            const std::vector<SegmentResult>& all = now.wells[well].segments;
            const auto found = std::ranges::find(all, number, &SegmentResult::number);
            return found == all.end() ? 0 : value(*found);
          });
    }
    if (!is_found) missing_owners_.insert(fmt::format("segment {}:{}", names[well], request.numbers[0]));
  }
  return true;
}

}  // namespace fluvia::reservoir
