#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reservoir/deck/read_case.hpp"
#include "reservoir/deck/source.hpp"

// Changes to a parsed deck. Each new keyword gets an `origin`, which errors name in place of a file.

namespace fluvia::reservoir {

using RecordItems = std::vector<std::optional<std::string>>;

Keyword make_keyword(const Location& origin, Section section, const std::string& name,
                     const std::vector<RecordItems>& records = {});
Keyword make_numbers(const Location& origin, Section section, const std::string& name,
                     const std::vector<double>& values);

/// At the end of its section.
void append_keyword(deck::Deck& parsed, Keyword keyword);

/// At the end of a section, outside any box, and in place of an earlier array of that name and origin.
void set_array(deck::Deck& parsed, const Location& origin, Section section, const std::string& name,
               const std::vector<double>& values);

/// Gives each report step a keyword of its own, and returns where these stand.
std::vector<std::size_t> separate_report_steps(std::vector<Keyword>& keywords);

/// After the schedule's own keywords of that day, which becomes a report time if it is none.
void insert_on_day(deck::Deck& parsed, double day, const std::vector<Keyword>& added);

/// Replaces EQUIL, if there is one, by the arrays that it gives. Returns false if the deck then starts
/// otherwise, as when SWATINIT has scaled the capillary pressures.
bool spell_out_equilibrium(deck::Deck& parsed, const Location& origin, const ReadOptions& options);

/// PRESSURE, the saturations and the ratios at the start, as far as the case has them, in the deck's units
/// and over all cells.
std::map<std::string, std::vector<double>> initial_arrays(const Case& model);

}  // namespace fluvia::reservoir
