#pragma once

// Describes the execution plan of a model-parallel run as JSON, for `paceline plan --json`.

#include "core/runfile/validation/planning.h"

#include <ostream>

namespace paceline {

/// Writes the JSON as it goes and doesn't build a QJsonDocument, because a large plan has millions of ops.
void writePlanJson(const PlannedRun& run, std::ostream& out);

/// Says how tensor parallelism splits a node: column, row or heads. It is "copied" if several ranks each hold the whole
/// node, and empty if only one rank holds it.
std::string splitName(const ExecutionPlan& plan, size_t node);

} // namespace paceline
