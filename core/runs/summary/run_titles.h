#pragma once

// Names runs for the legend and the columns of a comparison.

#include "core/runs/directory/run_directory.h"

#include <QStringList>

#include <vector>

namespace paceline {

/// The shortest titles that tell the runs apart: their names, else their labels, else their paths. What differs is at
/// the end of each title, so a title that is too long should be cut at its start.
QStringList distinctTitles(const std::vector<RunDirectory>& runs);

} // namespace paceline
