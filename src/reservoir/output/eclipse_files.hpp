#pragma once

#include <filesystem>

#include "formats/eclipse_file.hpp"
#include "formats/vtk_writer.hpp"
#include "reservoir/summary/summary.hpp"
#include "run/folder.hpp"

// The contents of ECLIPSE's result files, as the OPM Flow reference manual describes them.

namespace fluvia::reservoir {

/// NAME.EGRID, and NAME.INIT with `more` arrays.
void write_grid_files(run::Folder& folder, const std::string& name, const Case& model,
                      const std::vector<formats::VtkArray>& more = {});

/// SMSPEC.
void write_summary_index(const std::filesystem::path& path, const Case& model, const Summary& summary);

/// Appends a report step to UNSMRY. It starts with SEQHDR.
void append_summary(formats::EclipseFile& file, int step, const std::vector<double>& values);

/// Appends a report step to UNRST. It starts with SEQNUM. This is in restart_output.cpp.
void append_restart(formats::EclipseFile& file, int step, const Case& model, const Readings& results,
                    const std::vector<formats::VtkArray>& fields);

/// Appends a well's test to the RFT file. It starts with TIME. This is in rft_output.cpp.
void append_formation_test(formats::EclipseFile& file, const Case& model, const FormationTest& test,
                           const Readings& results);

}  // namespace fluvia::reservoir
