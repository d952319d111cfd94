#pragma once

#include "cfd/input/case.hpp"
#include "cfd/input/ini.hpp"
#include "expr/scope.hpp"

// What the readers of a case's sections share.

namespace fluvia::cfd {

/// The constants, the coordinates, and the time unless `timed` is false.
expr::Scope make_scope(Ini& ini, const Case& model, bool timed = true);

void bind_names(expr::Scope& scope, const std::vector<std::string>& names, const Formulas& meanings);

/// Whether a plugin is to run. If not, its section is listed as skipped.
bool is_enabled(Section& plugin);
void refuse_triggers(Section& plugin);

expr::Expr read_formula(Section& section, const std::string& key, expr::Scope& scope,
                        const std::optional<std::string>& fallback = {});

/// The rule that `quad-deg` and `quad-pts-SHAPE` ask for, if they ask for one. It comes from the family
/// `usual` unless another is named.
std::optional<PointSet> read_rule(Section& section, const Topology& element, const std::string& usual);

/// Reads the point sets and checks each element's geometry.
void read_discretisation(Ini& ini, Case& model);
void read_boundaries(Ini& ini, Case& model);
void read_forcing(Ini& ini, Case& model);
void read_requests(Ini& ini, Case& model);

}  // namespace fluvia::cfd
