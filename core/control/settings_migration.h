#pragma once

// Keeps the meaning of a run that Paceline 0.1 launched, when this release resumes it.
//
// That release read tables and `workload_config` differently. The old readings are written into the run file as
// ordinary settings, so every rank reads them alike, including any rank that joins later.

#include "core/runfile/validation/run_config.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Returns the KEY=VALUE assignments that make the run's stored file mean what it meant at its launch. `config` is that
/// file as this release reads it. The list is empty unless an earlier release launched the run.
QStringList migrationAssignments(const RunState& state, const RunConfig& config);

} // namespace paceline
