#pragma once

// Works out the number of data-parallel replicas, and the learning rate that follows from it, without contacting a
// host.

#include "core/contract/settings.h"

namespace paceline {

/// Returns 0 if the number is unknown, because a host has `devices: auto` or `model_parallel` is invalid.
qsizetype knownReplicaCount(const Settings& settings);

/// The learning rate after `ddp.lr_scale_ratio` has scaled it by the number of replicas. It is empty if that number
/// matters and is unknown.
std::optional<double> scaledLearningRate(const Settings& settings);

} // namespace paceline
