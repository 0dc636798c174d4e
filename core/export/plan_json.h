#pragma once

#include "core/runfile/validation/planning.h"

#include <ostream>

namespace paceline {

/// What `plan --json` prints. It is written as it goes: the lists of a large plan have millions of entries.
void writePlanJson(const PlannedRun& run, std::ostream& out);

/// column, row or heads; copied for a node that each of several holders has whole; else empty.
std::string splitName(const ExecutionPlan& plan, size_t node);

} // namespace paceline
