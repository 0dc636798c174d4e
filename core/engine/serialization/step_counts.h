#pragma once

// Adam counts the steps of each parameter. A checkpoint has these counts in one vector, PREFIX/step, with an entry for
// each parameter that has a PREFIX/exp_avg/NAME, in the model's order.

#include "core/engine/common/parameter.h"

namespace paceline {

inline bool isStepCounts(std::string_view name) {
    return name.ends_with("optimizer/step");
}

/// Whether the vector that `tensors` has under `counts` has an entry for `parameter`.
bool hasStepCount(const NamedTensors& tensors, const std::string& counts, const std::string& parameter);

/// Gives each such vector of a checkpoint an entry for just the `tracked` parameters, which is 0 where it had none.
/// `modelOrder` names the whole model's parameters.
void alignStepCounts(NamedTensors& saved, const std::vector<std::string>& modelOrder, const TrackedParameters& tracked);

} // namespace paceline
