#pragma once

// Adam counts its steps separately for each parameter. A checkpoint holds these counts in one vector, PREFIX/step. The
// vector has an entry for each parameter that has a tensor PREFIX/exp_avg/NAME, in the model's order.

#include "core/engine/common/parameter.h"

namespace paceline {

/// Whether a checkpoint's tensor of this name is a vector of step counts.
inline bool isStepCounts(std::string_view name) {
    return name.ends_with("optimizer/step");
}

/// Whether the vector of step counts that `tensors` has under `countsName` has an entry for `parameter`.
bool hasStepCount(const NamedTensors& tensors, const std::string& countsName, const std::string& parameter);

/// Rewrites each vector of step counts in a loaded checkpoint, so that it has one entry for each `tracked` parameter.
/// A parameter that had no count gets 0. `modelOrder` has the names of all the model's parameters.
void alignStepCounts(NamedTensors& saved, const std::vector<std::string>& modelOrder, const TrackedParameters& tracked);

} // namespace paceline
