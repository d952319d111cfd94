#pragma once

#include "fluvia/reservoir.hpp"
#include "reservoir/deck/read_case.hpp"

namespace fluvia::reservoir {

/// The deck of a model with all its changes, as keywords. A program's values so pass the checks of a deck's.
deck::Deck keywords_of(const Model& model, const ReadOptions& options);
/// Those of the SCHEDULE section that an instruction stands for.
std::vector<deck::Keyword> keywords_of(const Instruction& instruction);

/// The model's whole SCHEDULE section, without its name.
std::string schedule_text(const Model& model);

/// The deck's file, or a name in its place.
std::filesystem::path name_of(const Model& model);
/// Whether it has keywords that no file holds.
bool is_changed(const Model& model);

/// The section at whose end a model's array takes effect. Throws InputError if there is no such array.
deck::Section home_of_array(const std::string& name);

}  // namespace fluvia::reservoir
