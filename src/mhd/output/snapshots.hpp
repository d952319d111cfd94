#pragma once

#include <filesystem>

#include "formats/vtk_writer.hpp"
#include "mhd/scheme/solver.hpp"
#include "run/destination.hpp"

namespace fluvia::mhd {

/// The cells, in Cartesian space. Round a black hole, a grid without phi is drawn in the plane of x and z.
formats::VtkMesh vtk_mesh(const Case& model);
/// The quantities of a snapshot.
run::Fields snapshot_fields(const Case& model, const Solver& solver);
formats::VtkData vtk_data(run::Fields fields);

/// For each quantity a header `NAME_LABEL.bov`, for VisIt, and its brick of doubles.
void write_bricks(run::Folder& folder, const std::string& label, const Case& model, const Solver& solver);

/// final.csv, with a row for each cell.
void write_table(run::Destination& destination, const Case& model, const Solver& solver);

/// One quantity as `stem`.bov and `stem`.dat.
void write_brick(run::Folder& folder, const std::string& stem, const std::string& name,
                 const std::vector<double>& values, const Case& model, const Solver& solver);

}  // namespace fluvia::mhd
