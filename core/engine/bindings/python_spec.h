#pragma once

// Makes a rank's RankSpec from the launch file, and updates it from hot patches.

#include "core/contract/launch_spec.h"
#include "core/engine/common/rank_spec.h"

namespace paceline {

RankSpec makeRankSpec(const LaunchSpec& launch, int rank);

/// Updates `spec` from a HotPatch, given as JSON. It takes the GIL, to parse that with Python's `json` module.
void applyPatchToSpec(RankSpec& spec, const std::string& patchJson);

} // namespace paceline
