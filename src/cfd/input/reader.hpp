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

expr::Expr read_formula(Section& section, const std::string& key, expr::Scope& scope,
                        const std::optional<std::string>& fallback = {});

/// The rule that `quad-deg` and `quad-pts-SHAPE` ask for, if they ask for one. It comes from the family
/// `usual` unless another is named.
std::optional<PointSet> read_rule(Section& section, const Topology& element, const std::string& usual);

/// For each group, the rule that a section asks for, or else the solution points with their weights.
std::vector<PointSet> read_volume_rules(Ini& ini, Section& section, const Case& model);
/// The points under `key`, each in its element.
std::vector<Probe> read_probes(Section& section, const std::string& key, const Case& model);
/// The names of `make_scope`, with the primitive variables and their gradients.
expr::Scope make_field_scope(Ini& ini, const Case& model);
/// Has the gradient kept for `key`, or refuses the key if there is none.
void need_gradients(Section& section, const std::string& key, Case& model);
/// The same, if the formula uses one.
void need_gradients_of(expr::Expr formula, Section& section, const std::string& key, Case& model);

/// Reads the point sets and checks each element's geometry.
std::vector<Discretisation> read_discretisation(Ini& ini, const Case& model, int order);
/// All but the start, which formulas need earlier.
void read_timing(Section& section, Case& model);
void read_free_stream(Ini& ini, Case& model);
void read_boundaries(Ini& ini, Case& model);
void read_forcing(Ini& ini, Case& model);
void read_requests(Ini& ini, Case& model);

}  // namespace fluvia::cfd
