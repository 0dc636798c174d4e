#pragma once

// The measurements of a preflight. A preflight is a launch whose ranks run this trial instead of training, so it can't
// pass where a launch would fail.

#include "core/engine/averaging/policy.h"

namespace paceline {

/// Times each rank by itself, an all-reduce of the model's size, a few seconds of training under each policy, and a
/// save. A model-parallel run is timed only with the settings that it has. Each result is journalled as a TrialEvent.
void runTrial(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const Generation& generation,
              const RankServices& services);

} // namespace paceline
