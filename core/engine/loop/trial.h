#pragma once

#include "core/engine/averaging/policy.h"

namespace paceline {

/// For preflight: times a collective of the model's size, each rank by itself, and a little training under each
/// policy. A divided model is timed only as the settings have it. The results are `trial` events.
void runTrial(RankSpec& spec, Workload& workload, ModelParallelGroup& modelGroup, const Generation& generation,
              const RankServices& services);

} // namespace paceline
