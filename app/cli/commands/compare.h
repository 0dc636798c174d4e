#pragma once

#include "core/runs/summary/comparison.h"

namespace paceline {

/// As the runs stand now.
Comparison compareNow(const std::vector<RunDirectory>& runs);
void printComparison(const Comparison& comparison);

} // namespace paceline
