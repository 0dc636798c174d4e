#pragma once

// The comparison of runs that `paceline compare` prints. `paceline sweep` ends with the same table.

#include "core/runs/summary/comparison.h"

namespace paceline {

/// Reads the runs as they are at this moment. Throws a Failure if one has gone.
Comparison compareRuns(const std::vector<RunDirectory>& runs);

/// Prints the settings that differ and the results, with a * beside the best value of each result.
void printComparison(const Comparison& comparison);

} // namespace paceline
