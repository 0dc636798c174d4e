#pragma once

#include "core/runfile/validation/run_config.h"
#include "core/runs/series/run_data.h"

namespace paceline {

/// The assignments that make a run's stored file, read as `config`, mean what it meant to the Paceline that launched
/// it. Empty unless that was an earlier release.
QStringList earlierMeaning(const RunState& state, const RunConfig& config);

} // namespace paceline
