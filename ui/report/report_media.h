#pragma once

// Chooses which of a run's logged texts and images a report shows, and fits the images into their share of its size.

#include "ui/report/document.h"

namespace paceline {

/// Tables with a column for each name and a row for each step, and a note if something is left out. The result is empty
/// if the run has logged nothing. `runCount` is the number of runs that share the report's room for images.
std::vector<Block> mediaBlocks(const RunData& data, const ReportSizing& sizing, size_t runCount);

} // namespace paceline
