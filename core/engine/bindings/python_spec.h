#pragma once

#include "core/engine/common/rank_spec.h"

#include <pybind11/pybind11.h>

namespace paceline {

/// Reads a host's launch file, as Python's json module gives it. Needs the GIL.
RankSpec readRankSpec(const pybind11::dict& launch, int rank);

/// Takes the settings of a hot patch, given as JSON. It takes the GIL.
void applyPatch(RankSpec& spec, const std::string& patch);

} // namespace paceline
